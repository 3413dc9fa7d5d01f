"""The proposal as a text file that the owner edits: a line for each entry, with an action and a folder."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from mailwren.assistant.home import Home
from mailwren.assistant.organizing.draft import (
    Draft,
    changing,
    check_path,
    path_key,
    present_folders,
    required_draft,
    tidy_path,
)
from mailwren.assistant.organizing.editing import check_parts, split
from mailwren.assistant.organizing.plan import in_order
from mailwren.assistant.own_files import read_typed
from mailwren.errors import MailwrenError
from mailwren.sources.writing import new_file, refuse_mail_folder
from mailwren.store import plans
from mailwren.store.accounts import Account
from mailwren.wording import counted

_GUIDE = """\
# Each line has an action, the number of a group of messages, and the folder that they go to.
#
#   rename   change the folder's name
#   merge    give two lines the same folder
#   nest     write Parent/Child
#   drop     write drop for keep, or delete the line: that mail stays where it is
#   split    write split for keep, or split=3 for three parts: they become folders below it
#
# Leave the numbers and the next line as they are. Reading this file moves no mail.
"""
_HEADING = re.compile(r"proposal\s+([0-9a-f]{8})-([0-9]{1,6})", re.IGNORECASE)
_LINE = re.compile(r"(?:(?P<action>[^\W\d]+)(?:\s*=\s*(?P<parts>[0-9]{1,6}))?\s+)?(?P<id>[0-9]{1,6})[.:)]?(?:\s+|$)")
_QUOTED = re.compile(r"""(?:"(.*?)"|'(.*?)'|[“„](.*?)[”“])\s*(?:#.*)?""")
# "C# tips" and "Case #12" are names.
_COMMENT = re.compile(r"(?:^|\s\s|\t)#|\s#(?:\s|$)|#\s*[0-9,]+ messages?\b")
_ACTIONS = ("keep", "drop", "split")
_REWRITE = "Write the plan again with `mailwren organize --write FILE`"


class Line(NamedTuple):
    number: int
    action: str
    entry: int
    path: str
    parts: int


class Typed(NamedTuple):
    token: str
    entries: int
    """How many the proposal had when the file was written."""
    lines: list[Line]


def plan_text(home: Home, account: Account) -> str:
    draft, sizes = required_draft(home, account), plans.sizes(home.db, account.id)
    rows = []
    for holder in in_order(draft):
        path = f'"{draft.path(holder)}"' if re.search("^['“„]|#", draft.path(holder)) else draft.path(holder)
        for number in draft.held_by(holder):
            about = ": ".join(
                filter(None, [counted(sizes.get(number, 0), "message"), ", ".join(draft.items[number].keywords)])
            )
            rows.append((f"{'drop' if holder.dropped else 'keep'} {number:>3}  {path}", about))
    width = min(max((len(line) for line, _ in rows), default=0), 60)
    lines = "".join(f"{line:<{width}}  # {about}\n" for line, about in rows)
    return f"{_GUIDE}\nproposal {draft.token}-{len(draft.items)}\n\n{lines}"


def write_plan_file(home: Home, account: Account, path: Path) -> None:
    refuse_mail_folder(path.absolute())
    try:
        with new_file(path) as file:
            file.write(plan_text(home, account).encode())
    except OSError as error:
        raise MailwrenError(f"{path} cannot be written ({error.strerror})", "Name a new file") from None


@contextmanager
def _at_line(number: int) -> Iterator[None]:
    try:
        yield
    except MailwrenError as error:
        raise MailwrenError(f"Line {number} of the plan: {error.cause}", error.remedy) from None


def parse_plan(text: str) -> Typed:
    heading, lines = None, list[Line]()
    for number, typed in enumerate(re.split(r"\r\n?|\n", text), 1):
        if not (typed := typed.strip()) or typed.startswith("#"):
            continue
        if named := _HEADING.fullmatch(_COMMENT.split(typed)[0].strip()):
            heading = named
            continue
        with _at_line(number):
            line = _parse_line(number, typed)
            if earlier := next((one for one in lines if one.entry == line.entry), None):
                raise MailwrenError(
                    f"Number {line.entry} is on line {earlier.number} too",
                    "Keep one, with the action split to divide it",
                )
        lines.append(line)
    if not heading:
        raise MailwrenError('The plan lacks its line that starts with "proposal"', _REWRITE)
    if not lines:
        raise MailwrenError("The plan names no folder", "To throw it away, run `mailwren organize --discard`")
    return Typed(heading[1].lower(), int(heading[2]), lines)


def _parse_line(number: int, typed: str) -> Line:
    if not (start := _LINE.match(typed)):
        raise MailwrenError("It does not start with an action and a number", 'Write it as "keep 7 Travel"')
    action, rest = (start["action"] or "keep").lower(), typed[start.end() :]
    if action not in _ACTIONS or (start["parts"] and action != "split"):
        raise MailwrenError(
            f'"{typed[: start.start("id")].strip()}" is not an action',
            "Write keep, drop or split; to rename or merge, change the folder's name",
        )
    quoted = _QUOTED.fullmatch(rest)
    path = "".join(filter(None, quoted.groups())) if quoted else _COMMENT.split(rest)[0].strip()
    check_parts(parts := int(start["parts"] or 2))
    return Line(number, action, int(start["id"]), path, parts)


def read_plan_file(home: Home, account: Account, path: Path) -> None:
    """Make the proposal what the file says. Reading the same file again changes nothing more."""
    try:
        text = read_typed(path)
    except OSError as error:
        raise MailwrenError(f"{path} cannot be read ({error.strerror})", "Check its name") from None
    typed = parse_plan(text)
    with changing(home, account) as draft:
        if typed.token != draft.token or typed.entries > len(draft.items):
            raise MailwrenError("The plan was written for another proposal", _REWRITE)
        _take_over(draft, typed.entries, _checked_paths(home, account, draft, typed))
    divided = {one.part_of for one in draft.items.values() if one.id > typed.entries}
    for line in typed.lines:
        if line.action == "split" and (holder := draft.holder(draft.items[line.entry]).id) not in divided:
            with _at_line(line.number):
                split(home, account, holder, line.parts)
            divided.add(holder)


def _checked_paths(home: Home, account: Account, draft: Draft, typed: Typed) -> dict[int, str]:
    """The folder of each entry that is kept."""
    present, paths = present_folders(home, account), {}
    for line in typed.lines:
        with _at_line(line.number):
            if not 1 <= line.entry <= typed.entries:
                raise MailwrenError(f"No group has the number {line.entry}", "Leave the numbers as they were")
            if line.action != "drop":
                paths[line.entry] = line.path if path_key(line.path) in present else tidy_path(line.path)
                check_path(paths[line.entry], present)
    return paths


def _take_over(draft: Draft, entries: int, paths: Mapping[int, str]) -> None:
    """Entries from after the file was written, which are parts of a split, are left as they are."""
    written = [one for one in draft.items.values() if one.id <= entries]
    parents = {one.id: next((above.id for above in draft.above(one)), None) for one in written}
    holders: dict[str, int] = {}
    for item in sorted(written, key=lambda one: one.merged_into is not None):
        item.dropped, item.merged_into = item.id not in paths, None
        if not item.dropped and (holder := holders.setdefault(path_key(paths[item.id]), item.id)) != item.id:
            item.merged_into = holder
    for number in holders.values():
        item, levels = draft.items[number], paths[number].split("/")
        above = [(depth, holders.get(path_key("/".join(levels[:depth])))) for depth in range(1, len(levels))]
        depth, parent = max((pair for pair in above if pair[1]), default=(0, None))
        item.name, item.parent = "/".join(levels[depth:]), parent
        item.pinned = item.pinned or parent != parents[number] or "/" in item.name
