"""The user's own templates: a name, some slots, and a search that gives their mail."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace

from mailwren.assistant.home import Home
from mailwren.assistant.queries import Query
from mailwren.errors import MailwrenError
from mailwren.extraction import frames
from mailwren.store import records, templates

MOST_SLOTS = 30
COLUMNS = ("message", "received")
"""What a table has before the slots."""
# A line of a template's file that starts with one of these names no slot.
_RESERVED = (*COLUMNS, "template", "slots", "search", "pattern", "words")


@dataclass(frozen=True)
class Slot:
    name: str
    patterns: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    repeats: bool = False
    """Whether the user said, with a star after its name, that it holds a list."""


@dataclass(frozen=True)
class Template:
    name: str
    search: str
    slots: tuple[Slot, ...]
    id: int = field(default=0, compare=False)

    @property
    def slot_names(self) -> list[str]:
        return [slot.name for slot in self.slots]

    @property
    def typed_slots(self) -> str:
        return ", ".join(slot.name + "*" * slot.repeats for slot in self.slots)

    def slot(self, typed: str) -> Slot:
        for slot in self.slots:
            if slot.name == plain(typed):
                return slot
        raise MailwrenError(f'"{self.name}" has no slot "{typed.strip()}"', _choose(typed, self.slot_names))

    def with_slots(self, names: Iterable[str]) -> "Template":
        """Slots that stay keep their patterns and words."""
        known = {slot.name: slot for slot in self.slots}
        slots = [replace(known.get(name, Slot(name)), repeats=star) for name, star in _starred(names).items()]
        return replace(self, slots=tuple(slots))

    def with_hints(
        self, slot: str, patterns: Iterable[str] | None = None, words: Iterable[str] | None = None
    ) -> "Template":
        """With these in the place of the slot's patterns, or of its words."""
        old = self.slot(slot)
        new = replace(old, patterns=_entries(patterns, old.patterns), words=_entries(words, old.words))
        _check_patterns(new)
        return replace(self, slots=tuple(new if one is old else one for one in self.slots))


@dataclass(frozen=True)
class Summary:
    name: str
    search: str
    slots: list[str]
    examples: int


def plain(name: str) -> str:
    """
    >>> plain(" Start  time"), plain("start-time")
    ('start_time', 'start_time')
    """
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFC", name).strip().rstrip("* ").lower())


def _checked_name(typed: str, of: str, taken: Iterable[str]) -> str:
    name = plain(typed)
    letters = "".join(char for char in name if not unicodedata.category(char).startswith("M"))
    if not re.fullmatch(r"[^\W\d_]\w{0,39}", letters):
        raise MailwrenError(
            f'"{typed.strip()}" cannot be the name of a {of}', "Use up to 40 letters and digits, starting with a letter"
        )
    if name in taken:
        raise MailwrenError(f'mailwren uses the name "{name}" itself', f'Call the {of} "my_{name}", say')
    return name


def template_name(typed: str) -> str:
    from mailwren.extraction.records.ontology import READY

    return _checked_name(typed, "template", READY)


def split_list(typed: str) -> list[str]:
    return [entry.strip() for entry in re.split(r"[,;，、\t\r\n]", typed) if entry.strip()]


def _starred(typed: Iterable[str]) -> dict[str, bool]:
    """The slots' names, and whether each has a star."""
    listed = [one for entry in typed for one in split_list(entry)]
    names = {_checked_name(one, "slot", _RESERVED): one.endswith("*") for one in listed}
    if not 0 < len(names) <= MOST_SLOTS:
        raise MailwrenError(f"A template needs from 1 to {MOST_SLOTS} slots", "Name them as in: speaker, time, room")
    return names


def _entries(typed: Iterable[str] | None, otherwise: tuple[str, ...]) -> tuple[str, ...]:
    if typed is None:
        return otherwise
    return tuple(dict.fromkeys(line.strip() for entry in typed for line in entry.splitlines() if line.strip()))


def _check_patterns(slot: Slot) -> None:
    if slot.patterns:
        from mailwren.extraction.learned.patterns import Patterns

        Patterns({slot.name: slot.patterns})


def _choose(typed: str, names: Sequence[str]) -> str:
    close = difflib.get_close_matches(plain(typed), names, 1)
    return f'Did you mean "{close[0]}"? There are {", ".join(names)}' if close else f"Choose from {', '.join(names)}"


def check_search(home: Home, search: str) -> None:
    query = Query(home, search)
    if not query.tree:
        raise MailwrenError("The search is empty", "Say which mail the template is for, as in: subject:seminar")
    query.filter()


def every(home: Home) -> list[Template]:
    return [
        Template(
            name,
            stored["search"],
            tuple(
                Slot(one["name"], tuple(one["patterns"]), tuple(one["words"]), one["repeats"])
                for one in stored["slots"]
            ),
            number,
        )
        for number, name, stored in templates.every(home.db)
    ]


def named(home: Home, name: str) -> Template:
    known = {template.name: template for template in every(home)}
    if plain(name) not in known:
        remedy = _choose(name, list(known)) if known else "Make one with `mailwren templates add`"
        raise MailwrenError(f'There is no template "{name}"', remedy)
    return known[plain(name)]


def summary(home: Home, template: Template) -> Summary:
    return Summary(template.name, template.search, template.slot_names, len(templates.examples(home.db, template.id)))


def save(home: Home, template: Template) -> Template:
    """The marks of a slot that is dropped are kept, and count again if it comes back."""
    template = replace(template, search=" ".join(template.search.split()))
    definition = {"search": template.search, "slots": [asdict(slot) for slot in template.slots]}
    with home.db.writing(durable=True):
        attributes = {slot.name: frames.Slot("text", slot.repeats) for slot in template.slots}
        records.set_template_concept(home.db, template.name, attributes)
        return replace(template, id=templates.put(home.db, template.name, definition))


def add(home: Home, name: str, search: str, slots: Iterable[str]) -> Template:
    template = Template(template_name(name), search, ()).with_slots(slots)
    check_search(home, search)
    with home.db.writing(durable=True):
        if template.name in [one.name for one in every(home)]:
            raise MailwrenError(f'There is a template "{template.name}" already', "Choose another name")
        return save(home, template)


def remove(home: Home, name: str) -> Summary:
    from mailwren.assistant.records.entering import drop_template

    template = named(home, name)
    removed = summary(home, template)
    with home.db.writing(durable=True):
        templates.remove(home.db, template.id)
        drop_template(home, template.name)
    return removed
