"""What other programs may ask. No answer changes the user's data, opens a mailbox or runs a command."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mailwren.assistant import todo
from mailwren.assistant.home import Home
from mailwren.assistant.lookup import chosen_accounts
from mailwren.assistant.records import viewing
from mailwren.assistant.records.concepts import concept_named
from mailwren.assistant.records.entering import settle
from mailwren.assistant.records.reading import span_of
from mailwren.assistant.threads import update_threads
from mailwren.assistant.todo_finding import read_unread
from mailwren.store.tables import protect, rehearsal


@contextmanager
def read_only(folder: Path, settings_path: Path) -> Iterator[Home]:
    """A home that can fill its caches and write nothing else."""
    with Home(folder, settings_path) as home:
        protect(home.db)
        chosen_accounts(home)
        yield home


def todo_list(home: Home, kind: str | None, since: str | None, limit: int, offset: int) -> todo.TodoList:
    """Items that a reply has settled are left out, but closing them is left to the owner's own commands."""
    covered = todo.scopes(home, since=since)
    read_unread(home, covered)
    update_threads(home)
    with rehearsal(home.db):
        todo.catch_up(home, covered)
        return todo.todo_list(home, covered, kind, limit=limit, offset=offset)


def concepts(home: Home) -> list[viewing.ConceptRow]:
    with rehearsal(home.db):
        settle(home)
        return viewing.concept_rows(home)


def records(home: Home, concept: str, period: str | None, limit: int, offset: int) -> viewing.Listing:
    """Only those made already: making more would fetch originals, and give out ids."""
    chosen, span = concept_named(home, concept), span_of(home, period)
    with rehearsal(home.db):
        settle(home)
        return viewing.listing(home, chosen, span, limit, offset)
