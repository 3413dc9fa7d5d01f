"""Holding what a message says against the records."""

from mailwren.assistant.gathering import newest, without_junk
from mailwren.assistant.home import Home
from mailwren.assistant.posts import Post
from mailwren.assistant.records.reading import records_of
from mailwren.extraction.drafting.forms import Values
from mailwren.extraction.drafting.values import REFERENCES, add_record, check_amounts
from mailwren.extraction.entities import language_of
from mailwren.extraction.records.combining import Record, combine
from mailwren.store import messages
from mailwren.store.fulltext import phrase

_MOST_NUMBERS = 3
_MOST_HOLDERS = 8


def check_against_records(home: Home, post: Post, values: Values) -> list[str]:
    """Adds the records' values, and doubts those of the message that disagree. Returns what was found."""
    cited = [(REFERENCES[label], one.value) for label in REFERENCES for one in values.get(label, [])[:_MOST_NUMBERS]]
    holders = [
        holder
        for _, number in cited
        for holder in newest(home, f"{{subject own filenames attachments}} : {phrase(number)}", _MOST_HOLDERS)
    ]
    notes, witnesses, language = [], [], language_of(post.own)
    for record in records_of(home, list(dict.fromkeys([post.number, *without_junk(home, holders)]))):
        key = (record.concept.name, str(record.get("number") or record.get("tracking")).casefold())
        matched = [one for one in cited if (one[0], one[1].casefold()) == key]
        if not matched and post.number not in record.messages:
            continue
        if record.messages == [post.number]:
            add_record(values, record, language)
            continue
        cited = [one for one in cited if one not in matched]
        if earlier := _as_known_to_sender(home, record, post):
            add_record(values, earlier, language)
            witnesses.append(earlier)
            notes.append(f"The {record.concept.name} is on record as r{record.id}.")
        else:
            notes.append(f"Record r{record.id} is from mail with someone else, so nothing was taken from it.")
    notes += [f"No other mail gives a record of the {concept} {number}." for concept, number in cited]
    return notes + check_amounts(values, witnesses)


def _as_known_to_sender(home: Home, record: Record, post: Post) -> Record | None:
    """From the other mail that the sender took part in: naming a number must not draw out another's record."""
    others = messages.load(home.db, [one for one in record.messages if one != post.number], with_text=False)
    sender = post.message.sender.address
    theirs = {
        number
        for number, one in others.items()
        if sender and sender in [person.address for person in (one.sender, *one.to, *one.cc)]
    }
    mentions = [one for one in record.mentions if one.message in theirs]
    # The sender's own earlier claim must not unlock what the owner corrected in another's record.
    corrections = {name: record.all(name) for name in record.corrected} if theirs == others.keys() else None
    return combine(record.id, record.concept, mentions, corrections) if mentions else None
