"""Spam in the inbox, good mail in Junk, and the verdict on one message."""

from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter
from fastapi.responses import Response
from pydantic import BaseModel, Field

from mailwren.assistant import spam, spam_moves
from mailwren.assistant.auto import JunkRecord, junk_record
from mailwren.assistant.choices import open_folders
from mailwren.assistant.home import Home
from mailwren.assistant.lookup import chosen_accounts, message_by_id
from mailwren.assistant.runs import RunReport
from mailwren.assistant.spam import SpamListing, SpamWhy
from mailwren.assistant.spam_model import BEARABLE, is_far_behind, load_spam_filter
from mailwren.errors import MailwrenError
from mailwren.store import accounts, automation
from mailwren.web.context import Context
from mailwren.web.jobs import Job
from mailwren.web.message import Id
from mailwren.web.paging import Offset
from mailwren.web.rendering import page

router = APIRouter()

ROWS = 50
View = Literal["", "junk"]


class One(BaseModel):
    message: str
    account: str | None = None


class Marking(BaseModel):
    message: str
    spam: bool


class Clearing(BaseModel):
    messages: str = Field(description="The ids that were shown, between spaces. No other mail is moved.")


@dataclass(frozen=True)
class Progress:
    account: str
    automatic: bool
    record: JunkRecord


def _learn(home: Home, _: Job) -> None:
    for account in accounts.every(home.db):
        load_spam_filter(home, account, must_save=True)


def _moved(result: RunReport) -> RunReport:
    """A form shows only failures, so a move that was not made has to be one."""
    if not result.moves and (causes := result.problems or [f"Not moved: {row.note}" for row in result.left_alone]):
        raise MailwrenError(causes[0].removesuffix("."))
    return result


@router.get("/spam", include_in_schema=False)
def spam_page(context: Context, view: View = "", offset: Offset = 0) -> Response:
    with context.glance() as home:
        every = accounts.every(home.db)
        state = {"view": view, "offset": offset, "size": ROWS}
        if any(is_far_behind(home, account, BEARABLE) for account in every):
            job = context.jobs.start_for_page("spam", _learn)
            return page(home, "spam.html", job=job, listing=None, **state)
        listing = get_spam(context, view) if every else SpamListing()
        records = get_records(context) if every else []
        return page(home, "spam.html", job=None, listing=listing, records=records, writable=open_folders(home), **state)


@router.get("/message/{id}/spam", include_in_schema=False)
def verdict_fragment(context: Context, message: Id) -> Response:
    with context.glance() as home:
        return page(None, "spam_verdict.html", why=get_verdict(context, message), writable=open_folders(home))


@router.get("/api/spam")
def get_spam(context: Context, view: View = "") -> SpamListing:
    """What looks like spam among the newest inbox mail, or with `view=junk` what looks good in Junk."""
    with context.glance() as home:
        return context.remembered(("spam", view), lambda: (spam.good_in_junk if view else spam.inbox_spam)(home))


@router.get("/api/spam/records")
def get_records(context: Context) -> list[Progress]:
    """What each account's filter has learned, and whether it has earned the right to move spam by itself."""
    with context.glance() as home:
        return [
            Progress(one.name, automation.get(home.db, one.id).enabled, junk_record(home, one))
            for one in chosen_accounts(home)
        ]


@router.get("/api/messages/{id}/spam")
def get_verdict(context: Context, message: Id) -> SpamWhy:
    """Whether it looks like spam, and why."""
    with context.glance() as home:
        return spam.spam_why(home, message, wait=False)


@router.post("/api/spam/mark")
def mark(context: Context, wish: Marking) -> SpamWhy:
    """Teach the filter, without moving anything."""
    with context.glance() as home:
        spam.mark(home, [message_by_id(home, wish.message)[0]], wish.spam)
        return spam.spam_why(home, wish.message, wait=False)


@router.post("/api/spam/junk")
def junk(context: Context, wish: One) -> RunReport:
    """Move one message to Junk, and learn from that."""
    with context.open() as home:
        return _moved(spam_moves.junk_by_hand(home, message_by_id(home, wish.message)[0], wish.account))


@router.post("/api/spam/rescue")
def rescue(context: Context, wish: One) -> RunReport:
    """Bring one message back from Junk, and learn from that."""
    with context.open() as home:
        return _moved(spam_moves.rescue(home, [message_by_id(home, wish.message)[0]], wish.account))


@router.post("/api/spam/apply")
def apply(context: Context, wish: Clearing) -> RunReport:
    """Move those of the messages that are sure spam to Junk, as one run. These moves teach nothing."""
    with context.open() as home:
        return _moved(spam_moves.junk_sure_spam(home, only=set(wish.messages.split()))[0])
