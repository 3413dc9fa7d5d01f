"""The to-do list, and closing and reopening its items."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from fastapi.responses import RedirectResponse, Response
from pydantic import BaseModel, Field

from mailwren.assistant import todo
from mailwren.assistant.todo import Decided, Decision, Todo, TodoList
from mailwren.store import accounts
from mailwren.web.context import Context
from mailwren.web.jobs import Job
from mailwren.web.paging import Offset
from mailwren.web.rendering import page

router = APIRouter()

ROWS = 30
_JOB = "todo"
Kind = Literal["asked", "promised", "waiting"]


class Deciding(BaseModel):
    id: str = Field(description="An item's id, or a message's for all of its items.")
    state: Decision


class Adding(BaseModel):
    message: str
    words: str = Field(min_length=1, max_length=1000, description="Some of the sentence's words, in order.")
    promise: bool = False


class Starting(BaseModel):
    since: str = Field(min_length=1, max_length=100)
    account: str | None = None


@router.get("/todo", include_in_schema=False)
def todo_page(context: Context, kind: Kind = "asked", closed: bool = False, offset: Offset = 0) -> Response:
    job = context.jobs.as_it_is(_JOB)
    with context.open() as home:
        if not accounts.every(home.db):
            return RedirectResponse("/accounts", 303)
        covered, is_current = todo.scopes(home), True
        if job and job.error:
            context.jobs.pop(_JOB, None)  # shown once; the next visit tries again
        elif not (job and job.running):
            if todo.is_far_behind(home, covered):
                context.jobs.start(_JOB, lambda home, _: todo.catch_up(home, covered))
                job = Job(_JOB)
            else:
                is_current = context.remembered((_JOB, repr(covered)), lambda: todo.catch_up_if_free(home, covered))
        listing = todo.todo_list(home, covered, kind, closed=closed, limit=ROWS, offset=offset)
        state: dict[str, object] = {"kind": kind, "closed": closed, "offset": offset, "size": ROWS}
        state["first_use"] = any(one.is_first_use for one in covered)
        state["note"] = "" if is_current else todo.NOT_CAUGHT_UP
        return page(home, "todo.html", listing=listing, job=job, headings=todo.HEADINGS, states=todo.STATES, **state)


@router.get("/api/todo")
def get_todo(
    context: Context,
    kind: Kind | None = None,
    closed: bool = False,
    account: str | None = None,
    since: str | None = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = ROWS,
    offset: Offset = 0,
) -> TodoList:
    """What the owner was asked, has promised and is waiting for. `limit` and `offset` count within each kind."""
    with context.open() as home:
        covered = todo.scopes(home, account, since)
        todo.catch_up_if_free(home, covered)
        return todo.todo_list(home, covered, kind, closed=closed, limit=limit, offset=offset)


@router.post("/api/todo/decide")
def decide(context: Context, deciding: Deciding) -> Decided:
    """Close, dismiss or reopen an item. Dismissing teaches that such a sentence is no to-do."""
    with context.open() as home:
        return todo.decide(home, [deciding.id], deciding.state)


@router.post("/api/todo/add")
def add(context: Context, adding: Adding) -> Todo:
    """Make a to-do of a sentence that was missed, and learn from it."""
    with context.open() as home:
        return todo.add(home, adding.message, adding.words, promise=adding.promise)


@router.post("/api/todo/begin")
def begin(context: Context) -> None:
    """Keep the date at which the list begins now. Until then it moves on with the mail."""
    with context.open() as home:
        todo.begin(home)


@router.post("/api/todo/start")
def start(context: Context, starting: Starting) -> Starting:
    """Let the list begin at another date."""
    with context.open() as home:
        return Starting(since=todo.start_from(home, starting.account, starting.since), account=starting.account)
