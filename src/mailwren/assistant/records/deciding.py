"""What the owner says of records: corrections, links, answers and records of their own. All of it is durable."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from mailwren.assistant.home import Home
from mailwren.assistant.own_files import replace_file
from mailwren.assistant.records.concepts import concept_named, ontology, ontology_path, ontology_with
from mailwren.assistant.records.entering import settle
from mailwren.assistant.records.loading import load, record_by_id
from mailwren.assistant.records.typed import read_values
from mailwren.assistant.records.viewing import Named, named
from mailwren.errors import MailwrenError
from mailwren.extraction.records.combining import Record
from mailwren.extraction.records.ontology import SAME, Concept, one_of
from mailwren.extraction.records.querying import program_for
from mailwren.store import records as store


@contextmanager
def _changing(home: Home, *records: Record) -> Iterator[None]:
    with home.db.writing(durable=True):
        yield
        if any(record.concept.name == "project" for record in records):
            store.touch_concepts(home.db, [name for name, one in ontology(home).items() if "project" in one.relations])
    settle(home)


def _now(home: Home, number: int) -> Named:
    return named(load(home, [number])[number])


def _attribute(concept: Concept, typed: str) -> str:
    return one_of(concept.attributes, typed, f"{concept.name} attribute")


def _read(concept: Concept, typed: Mapping[str, str]) -> dict[str, list[object]]:
    texts = {_attribute(concept, name): text for name, text in typed.items()}
    return {name: read_values(concept.attributes[name], text) for name, text in texts.items()}


def _check_project(home: Home, record: Record, values: Mapping[str, list[object]]) -> None:
    if record.concept.name != "project" or (record.id and "name" not in values):
        return
    if not values.get("name"):
        raise MailwrenError("A project needs a name", 'Give it one, as name="Harbour Park"')
    name = str(values["name"][0])
    for other in load(home, store.listing(home.db, "project")).values():
        if other.id != record.id and str(other.get("name")).casefold() == name.casefold():
            raise MailwrenError(f'There is a project "{name}" already, r{other.id}', "Choose another name")


def correct(home: Home, typed_id: str, typed: Mapping[str, str]) -> Named:
    """An empty text clears an attribute. A correction holds whatever later mail or a new extraction says."""
    record = record_by_id(home, typed_id)
    values = _read(record.concept, typed)
    _check_project(home, record, values)
    with _changing(home, record):
        for name, value in values.items():
            store.correct(home.db, record.id, name, value)
    return _now(home, record.id)


def reset(home: Home, typed_id: str, attributes: Iterable[str]) -> Named:
    """Go back to what the mail says."""
    record = record_by_id(home, typed_id)
    names = [_attribute(record.concept, name) for name in attributes] or record.corrected
    if not record.mentions:
        raise MailwrenError(f"r{record.id} has no mail to go back to", "Correct it, or dismiss it")
    with _changing(home, record):
        for name in names:
            store.correct(home.db, record.id, name, None)
    return _now(home, record.id)


def add(home: Home, concept_name: str, typed: Mapping[str, str]) -> Named:
    concept = concept_named(home, concept_name)
    values, new = {name: one for name, one in _read(concept, typed).items() if one}, Record(0, concept, {})
    _check_project(home, new, values)
    if not values:
        raise MailwrenError(f"The {concept.name} has no values", f"Give one of {', '.join(concept.attributes)}")
    with _changing(home, new):
        number = store.create(home.db, concept.name, by_hand=True, told=True)
        for name, value in values.items():
            store.correct(home.db, number, name, value)
    return _now(home, number)


def dismiss(home: Home, typed_id: str, dismissed: bool = True) -> Named:
    record = record_by_id(home, typed_id)
    with _changing(home, record):
        store.dismiss(home.db, record.id, dismissed)
    return named(record)


def link(
    home: Home, first: str, second: str, relation: str | None = None, *, linked: bool = True
) -> tuple[Named, Named]:
    """Link two records, given in either order, or say that they are not linked. Returns them as the link points."""
    one, other = record_by_id(home, first), record_by_id(home, second)
    ways = {
        name: (record, target)
        for record, target in ((other, one), (one, other))
        for name, way in record.concept.relations.items()
        if way.target == target.concept.name and record.id != target.id
    }
    if not ways:
        remedy = "Merge them if they are one" if one.concept == other.concept else "Add one to the ontology"
        raise MailwrenError(f"No relation joins the {one.concept.name} and the {other.concept.name}", remedy)
    if not relation and len(ways) > 1:
        raise MailwrenError("Several relations join these records", f"Add --as with one of {', '.join(ways)}")
    name = one_of(ways, relation, "relation") if relation else next(iter(ways))
    record, target = ways[name]
    with _changing(home):
        store.answer(home.db, record.id, name, target.id, linked)
    return named(record), named(target)


def merge(home: Home, first: str, second: str) -> Named:
    """The older id stays. Where both were corrected, so does its correction."""
    kept, other = sorted((record_by_id(home, first), record_by_id(home, second)), key=lambda record: record.id)
    if kept.id == other.id:
        raise MailwrenError(f"{first} and {second} are one record already", "Name two records")
    if kept.concept.name != other.concept.name:
        raise MailwrenError(f"The {kept.concept.name} and the {other.concept.name} cannot be one", "Link them instead")
    with _changing(home, kept):
        store.merge(home.db, other.id, kept.id)
    return _now(home, kept.id)


def split(home: Home, typed_id: str, message: str) -> Named:
    """Give one of a record's messages a record of its own, which is returned."""
    record = record_by_id(home, typed_id)
    if message.strip() not in map(str, record.messages):
        raise MailwrenError(f'r{record.id} has no message "{message}"', "Take an id from the mail shown with it")
    if len(record.messages) == 1:
        raise MailwrenError(f"That is the only message of r{record.id}", "Dismiss the record if it is none")
    with _changing(home):
        new = store.create(home.db, record.concept.name, told=True)
        store.move_message(home.db, int(message), record.id, new)
        store.answer(home.db, new, SAME, record.id, False)
    return _now(home, new)


def answer(home: Home, question: str, yes: bool) -> Named:
    """Returns the record that the question was about."""
    written = re.fullmatch(r"[qQ]?([0-9]{1,18})", question.strip())
    asked = store.link(home.db, int(written[1])) if written else None
    if not asked:
        raise MailwrenError(f'There is no question "{question}"', "Take an id from `mailwren records questions`")
    if asked.relation == SAME and yes:
        return merge(home, str(asked.record), str(asked.target))
    with _changing(home):
        store.answer(home.db, asked.record, asked.relation, asked.target, yes)
    return _now(home, asked.record)


def save_ontology(home: Home, text: str) -> None:
    """A text with a mistake is refused."""
    concepts, rules = ontology_with(home, text)
    program_for(concepts, rules)
    replace_file(ontology_path(home), text.encode())
    settle(home)
