"""What the models say about stored mail: worked out when it is first asked for, and then kept."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mailwren.assistant.batches import batches
from mailwren.assistant.facet_names import ACT
from mailwren.assistant.home import Home
from mailwren.assistant.kept import Kept
from mailwren.assistant.rules_labelling import rule_labels
from mailwren.facets import FACETS_VERSION, Label
from mailwren.facets.act_names import ACTS_VERSION
from mailwren.mail.message import Message
from mailwren.store import facets, messages
from mailwren.store.facets import Basis, Guess

if TYPE_CHECKING:
    from mailwren.facets.acts import Acts
    from mailwren.facets.model import Facets

DESCRIBING, ACTING = "facets", "acts"
BY_OWNER = "you said so"
_VERSIONS = {DESCRIBING: FACETS_VERSION, ACTING: ACTS_VERSION}
_EXAMPLES_OF_A_VALUE = 200
_ACT_EXAMPLES = 50
_LONGEST_REASON = 160
_JOB = 400

_loaded: "Kept[Facets]" = Kept()


def model_for(facet: str) -> str:
    return ACTING if facet == ACT else DESCRIBING


def since(model: str, lesson: int = 0) -> Basis:
    """The oldest guesses that will do."""
    return Basis(model, _VERSIONS[model], lesson)


def load_facets(home: Home) -> "Facets":
    """The shipped model with the owner's labels replayed. A process keeps it until the next label."""
    return _loaded.get(home.store_path, facets.latest_lesson(home.db), lambda: _taught_facets(home))


def _taught_facets(home: Home) -> "Facets":
    from mailwren.facets.model import Facets

    model, examples = Facets(), facets.examples(home.db, ACT, _EXAMPLES_OF_A_VALUE)
    mail = messages.load(home.db, {number for number, _, _ in examples})
    model.learn_many([(mail[number], facet, value or None) for number, facet, value in examples if number in mail])
    return model


def _descriptions(home: Home, mail: Sequence[Message]) -> Iterator[Guess]:
    for labels in load_facets(home).describe_many(mail):
        rows = [(one.facet, one.value, _unsure(one.probability), one.reason) for one in labels]
        yield facets.guess(rows, (row[:2] for row in rows))


def _adapted_acts(home: Home) -> "Acts":
    """An act that the owner's label leaves out was none, or was the one act that the label adds."""
    from mailwren.assistant.todo_finding import load_acts

    model, labelled = load_acts(home), facets.newest_labels(home.db, ACT, _ACT_EXAMPLES)
    for number, message in messages.load(home.db, labelled).items():
        found = model.of(message)
        added = set(labelled[number]).difference(one.verb for one in found)
        wrong = [one for one in found if one.verb not in labelled[number]]
        for one in wrong:
            model.learn(one.sentence, min(added) if len(added) == len(wrong) == 1 else None)
    return model


def _acts(home: Home, mail: Sequence[Message]) -> Iterator[Guess]:
    """A label for each verb, with its surest sentence. Search also knows the nouns, and the pairs."""
    for acts in map(_adapted_acts(home).of, mail):
        surest = {one.verb: one for one in sorted(acts, key=lambda one: one.probability)}
        rows = [(ACT, verb, _unsure(one.probability), _shortened(one.sentence)) for verb, one in surest.items()]
        nouns = [term for one in acts if one.noun for term in (one.noun, f"{one.verb}-{one.noun}")]
        yield facets.guess(sorted(rows, key=lambda row: -row[2]), ((ACT, term) for term in [*surest, *nouns]))


def _unsure(probability: float) -> float:
    """Only the owner's label is certain."""
    return min(round(float(probability), 3), 0.999)


def _shortened(sentence: str) -> str:
    sentence = " ".join(sentence.split())
    return sentence if len(sentence) <= _LONGEST_REASON else sentence[: _LONGEST_REASON - 1] + "…"


_GUESSERS: dict[str, Callable[[Home, Sequence[Message]], Iterator[Guess]]] = {DESCRIBING: _descriptions, ACTING: _acts}


def _guess(home: Home, model: str, ids: Sequence[int]) -> tuple[Basis, dict[int, Guess]]:
    basis, mail = since(model, facets.latest_lesson(home.db)), messages.load(home.db, ids)
    return basis, dict(zip(mail, _GUESSERS[model](home, list(mail.values())), strict=True))


class _Job(NamedTuple):
    folder: Path
    settings_path: Path
    model: str
    ids: Sequence[int]


def _do(job: _Job) -> tuple[Basis, dict[int, Guess]]:
    """A worker reads the mail and the owner's labels for itself."""
    with Home(job.folder, job.settings_path, forgiving=True) as home:
        return _guess(home, job.model, job.ids)


def fresh_guesses(home: Home, model: str, ids: Sequence[int]) -> Iterator[tuple[Basis, dict[int, Guess]]]:
    """A batch at a time."""
    jobs = [_Job(home.folder, home.settings_path, model, batch) for batch in batches(ids, _JOB)]
    in_this_process = (_guess(home, model, job.ids) for job in jobs)
    results = home.workers.map(_do, jobs, len(ids)) if home.workers.would_help(len(ids)) else in_this_process
    for number, result in enumerate(results):
        if len(jobs) > 1:
            home.progress(f"Working out {model}", number * _JOB, len(ids))
        yield result


def work_out(home: Home, model: str, ids: Sequence[int]) -> None:
    """Guess anew for these messages. What is done stays done after an interruption."""
    for basis, guesses in fresh_guesses(home, model, ids):
        with home.db.writing():
            facets.remember(home.db, basis, guesses)


def lacking(home: Home, oldest: Basis, ids: Sequence[int]) -> list[int]:
    known = facets.guessed(home.db, oldest, ids)
    return [number for number in ids if number not in known]


def count_unguessed(home: Home, ids: Sequence[int]) -> int:
    """For how many of them `labels_of` would have to read the mail."""
    return max(len(lacking(home, since(model), ids)) for model in _GUESSERS)


def labels_of(home: Home, ids: Sequence[int], *, anew: bool = False) -> dict[int, list[Label]]:
    """As `unruled_labels`, with what the owner's rules set in the place of a facet's guesses."""
    found = unruled_labels(home, ids, anew=anew)
    ruled = rule_labels(home, ids)
    given = facets.labels(home.db, ruled) if ruled else {}
    for number, labels in ruled.items():
        standing = [one for one in labels if one.facet not in given.get(number, ())]
        found[number] = standing + [one for one in found[number] if all(one.facet != by.facet for by in standing)]
    return found


def facets_of_unstored(home: Home, message: Message) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for guesser in _GUESSERS.values():
        for facet, value, _, _ in facets.described(next(guesser(home, [message])).labels):
            found.setdefault(facet, []).append(value)
    return found


def unruled_labels(home: Home, ids: Sequence[int], *, anew: bool = False) -> dict[int, list[Label]]:
    """What each message is, its acts included. The owner's own label takes the place of a facet's guesses.

    With `anew`, a guess from before the owner's latest label is not good enough.
    """
    db, found = home.db, {number: list[Label]() for number in ids}
    given = facets.labels(db, ids)
    for model in _GUESSERS:
        oldest = since(model, facets.latest_lesson(db) if anew else 0)
        known = facets.recall(db, oldest, ids)
        for basis, guesses in fresh_guesses(home, model, [number for number in ids if number not in known]):
            known |= {number: one.labels for number, one in guesses.items()}
            with db.if_free(), db.writing():
                facets.remember(db, basis, guesses)
        for number, labels in known.items():
            found[number] += [Label(*one) for one in facets.described(labels) if one[0] not in given.get(number, ())]
    for number, chosen in given.items():
        own = [Label(facet, value, 1.0, BY_OWNER) for facet, values in chosen.items() for value in values]
        found[number] = own + found[number]
    return found
