"""The inbox: suggestions, filing by hand, and taking that back."""

import time
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from fastapi.responses import RedirectResponse, Response
from pydantic import BaseModel, Field
from starlette.background import BackgroundTask

from mailwren.assistant import runs
from mailwren.assistant.choices import by_destination, file_chosen, open_folders
from mailwren.assistant.desk import KEPT_RANKED
from mailwren.assistant.facet_names import UnlabelledError
from mailwren.assistant.folders import lacks_folders
from mailwren.assistant.inbox import inbox_folders, newest_in
from mailwren.assistant.lookup import chosen_accounts
from mailwren.assistant.priority_inbox import RankedInbox, ranked_inbox
from mailwren.assistant.runs import RunReport
from mailwren.mail.roles import Role
from mailwren.store import accounts
from mailwren.web.chips import chips, commonest_terms, waiting_page
from mailwren.web.context import Context
from mailwren.web.rendering import page

router = APIRouter()

ROWS = 30
_OLDER_GROUPED = 60
_FILTERS_FROM = 60
_READING_AHEAD = "next-inbox-page"
Before = Annotated[int, Query(ge=0, lt=2**62, description="The id of the last message of the page before.")]
Order = Annotated[Literal["", "date"], Query(description="With `date`, nothing is put ahead.")]
Led = Annotated[
    str, Query(pattern=r"^(\d{1,18}(,\d{1,18})*)?$", description="The first page's `led`, between commas; 0 for none.")
]


class Choice(BaseModel):
    account: str
    messages: list[str] = Field(min_length=1, max_length=1000)
    origin: str = Field(description="The folder that they were seen in. What has left it since is not moved.")
    folder: str = Field(min_length=1, max_length=500)
    create: bool = Field(False, description="Make the folder if there is none of this name.")
    thread: bool = Field(False, description="File the first message's whole conversation.")


class Undoing(BaseModel):
    run: int = Field(ge=1, lt=2**62)


def _ids(led: str) -> list[int] | None:
    return [int(one) for one in led.split(",")] if led else None


@router.get("/", include_in_schema=False)
def inbox_page(
    context: Context,
    view: Literal["", "groups", "sent"] = "",
    account: str = "",
    before: Before = 0,
    backlog: bool = False,
    only: str = "",
    order: Order = "",
    led: Led = "",
) -> Response:
    with context.glance() as home:
        if not accounts.every(home.db):
            return RedirectResponse("/accounts", 303)
        # Only the newest mail is ranked ahead of time.
        size = ROWS if view != "groups" else _OLDER_GROUPED if before or backlog else KEPT_RANKED
        role = Role.SENT if view == "sent" else Role.INBOX
        rank, assumed = context.desk.rankings, backlog or view == "sent"
        listed = partial(ranked_inbox, account_name=account or None, limit=size, before=before, role=role, only=only)
        listed = partial(listed, now=int(time.time()), by_date=bool(order or view), led=_ids(led))
        try:
            listing = listed(home, backlog=assumed, rank=rank)
        except UnlabelledError:
            return waiting_page(context, "Inbox", only, partial(listed, rank=rank))
        shown = [one for named in chosen_accounts(home, account or None) for one in inbox_folders(home, named, role)]
        terms = commonest_terms(home, newest_in(home, shown, _FILTERS_FROM))
        groups = by_destination(home, listing.rows) if view == "groups" else []
        state = {"view": view, "account": account, "before": before, "backlog": backlog, "only": only}
        state |= {"order": order, "terms": terms, "chips": chips(home, listing.rows) if view != "groups" else {}}
        state["lacks_folders"] = lacks_folders(home)
        response = page(home, "inbox.html", listing=listing, groups=groups, open_folders=open_folders(home), **state)
    if listing.more and (before or size != ROWS or assumed):  # what follows any other first page is ranked already
        following = partial(listed, before=int(listing.rows[-1].id), led=listing.led, backlog=assumed, rank=rank)
        following = partial(following, limit=_OLDER_GROUPED if view == "groups" else ROWS)
        response.background = BackgroundTask(
            context.jobs.start, _READING_AHEAD, lambda home, _: chips(home, following(home).rows)
        )
    return response


@router.get("/api/inbox")
def get_inbox(
    context: Context,
    account: str | None = None,
    before: Before = 0,
    limit: Annotated[int, Query(ge=1, le=KEPT_RANKED)] = ROWS,
    backlog: bool = False,
    only: Annotated[str, Query(description="A search that they must match, such as type:invoice.")] = "",
    order: Order = "",
    led: Led = "",
) -> RankedInbox:
    """What needs the owner, and then the newest messages, each with its levels and three folders."""
    with context.open() as home:
        listed = partial(ranked_inbox, home, account, limit, int(time.time()), by_date=bool(order), led=_ids(led))
        return listed(backlog=backlog, before=before, rank=context.desk.rankings, only=only)


@router.post("/api/move")
def move(context: Context, choice: Choice) -> RunReport:
    """File messages by hand, as one run, and learn from that. Sent mail is copied."""
    with context.open() as home:
        wanted = choice.account, choice.messages, choice.origin, choice.folder
        result = file_chosen(home, *wanted, create=choice.create, thread=choice.thread)
    context.desk.nudge()
    return result


@router.post("/api/undo")
def undo(context: Context, undoing: Undoing) -> RunReport:
    """Take a run back. Asking again does nothing more."""
    with context.open() as home:
        result = runs.undo(home, undoing.run)
    context.desk.nudge()
    return result
