"""The ontology of this home: the ready concepts, those of the owner's templates, and what their file adds."""

from pathlib import Path

from mailwren.assistant.home import Home
from mailwren.assistant.own_files import read_typed
from mailwren.errors import MailwrenError
from mailwren.extraction.frames import Slot
from mailwren.extraction.records.ontology import READY, Concept, Ontology, Relation, extended, one_of
from mailwren.store import records as store


def ontology_path(home: Home) -> Path:
    return home.settings_path.with_name("ontology.toml")


def ontology_text(home: Home) -> str:
    path = ontology_path(home)
    return read_typed(path) if path.exists() else ""


def ontology_with(home: Home, text: str) -> tuple[Ontology, str]:
    """The concepts and Datalog rules, were this the text of the file."""
    own = {}
    for name, slots in store.template_concepts(home.db).items():
        attributes = {key: Slot(kind, repeats, tuple(choices)) for key, (kind, repeats, choices) in slots.items()}
        relations = {} if "project" in attributes else {"project": Relation("project")}
        date = next((key for key, slot in attributes.items() if slot.type in ("date", "time")), "")
        own[name] = Concept(name, attributes, relations, date=date)
    return extended({**READY, **own, **READY}, text)


def ontology(home: Home) -> Ontology:
    return ontology_and_rules(home)[0]


def ontology_and_rules(home: Home) -> tuple[Ontology, str]:
    text = ontology_text(home)
    try:
        return ontology_with(home, text)
    except MailwrenError as error:
        raise MailwrenError(f"{error.cause} (in {ontology_path(home)})", error.remedy) from None


def concept_named(home: Home, typed: str) -> Concept:
    concepts = ontology(home)
    return concepts[one_of(concepts, typed, "concept")]
