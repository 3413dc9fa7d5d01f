"""Answering a Datalog query from the records and their mail."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from mailwren.assistant.home import Home
from mailwren.assistant.records.concepts import ontology, ontology_and_rules
from mailwren.assistant.records.loading import load
from mailwren.assistant.records.reading import Span, listed_ids
from mailwren.datalog import Evaluation, Program, Row, Value
from mailwren.extraction.records import querying, showing
from mailwren.extraction.records.combining import Record
from mailwren.extraction.records.ontology import SAME
from mailwren.mail.message import Message
from mailwren.store import messages
from mailwren.store import records as store

_STEPS = 2_000_000


@dataclass(frozen=True)
class Cell:
    value: str | float | int
    kind: str
    """record, message or value."""
    label: str


@dataclass(frozen=True)
class Answer:
    probability: float
    cells: list[Cell]


@dataclass(frozen=True)
class Answers:
    variables: list[str]
    total: int
    rows: list[Answer]


def prepared(home: Home, text: str) -> Program:
    return querying.program_for(*ontology_and_rules(home), *querying.question(text))


def concepts_in(home: Home, program: Program) -> list[str]:
    """Those whose mail must be read for the answer."""
    concepts, used = ontology(home), querying.used(program)
    meant = querying.predicates(concepts)
    names = {meant[name][0] for name in used if name in meant}
    if "link" in used or not names:
        names |= {name for name, one in concepts.items() if one.relations}
    parts = (concepts[meant[name][0]].relations.get(meant[name][1]) for name in used if name in meant)
    names |= {relation.target for relation in parts if relation}
    return [name for name in concepts if name in names]


def ask(home: Home, program: Program, span: Span, limit: int | None = None) -> Answers:
    """From the span's records and those that they are linked with. Likeliest first."""
    concepts = ontology(home)
    every_link = [link for link in store.links(home.db) if link.relation != SAME]
    asked = [concepts[name] for name in concepts_in(home, program)]
    ids = {number for one in asked for number in listed_ids(home, one, span.period_of(one))}
    ids |= {end for link in every_link if {link.record, link.target} & ids for end in (link.record, link.target)}
    records = load(home, sorted(ids), concepts)
    links = [link for link in every_link if link.record in records and link.target in records]

    @cache
    def header(number: Value) -> Message | None:
        return messages.load(home.db, [number], with_text=False).get(number) if isinstance(number, int) else None

    def of_mail(name: str, number: Value, _: Value | None) -> list[Row]:
        if not (message := header(number)):
            return []
        said = {"subject": message.subject, "sender": message.sender.address, "sent": f"{message.date:%Y-%m-%d}"}
        return [(number, said[name])]

    def rows(concept: str, part: str) -> dict[Row, float]:
        own = {number: one for number, one in records.items() if one.concept.name == concept}
        if part in concepts[concept].relations:
            chosen = (one for one in links if one.relation == part and one.record in own)
            return {(f"r{one.record}", f"r{one.target}"): one.probability for one in chosen}
        if part:
            return dict(row for one in own.values() for row in querying.value_rows(one, part))
        return {(f"r{number}",): 1.0 for number in own}

    used = querying.used(program)
    facts: dict[str, Any] = {name: rows(*one) for name, one in querying.predicates(concepts).items() if name in used}
    facts |= {name: partial(of_mail, name) for name in ("subject", "sender", "sent")}
    facts["contains"] = lambda text, part: str(part).casefold() in str(text).casefold()
    facts["title"] = [(f"r{number}", showing.title(one)) for number, one in records.items()]
    facts["mail"] = [(f"r{number}", message) for number, one in records.items() for message in one.messages]
    facts["link"] = {(f"r{one.record}", f"r{one.target}"): one.probability for one in links}
    found = Evaluation(program, facts, _STEPS).rows(querying.ANSWER)
    titles, mail = dict(facts["title"]), _mail_of(records.values())

    def cell(value: Value) -> Cell:
        if value in titles:
            return Cell(value, "record", titles[value])
        if isinstance(value, int) and value in mail and (message := header(value)):
            return Cell(value, "message", message.subject or "(no subject)")
        return Cell(value, "value", f"{value:.2f}" if isinstance(value, float) else str(value))

    answers = [Answer(probability, list(map(cell, row))) for row, probability in list(found.items())[:limit]]
    return Answers([str(term) for term in program.clauses[-1].head.terms], len(found), answers)


def _mail_of(records: Iterable[Record]) -> set[int]:
    return {message for record in records for message in record.messages}
