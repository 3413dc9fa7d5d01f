"""Search in all its kinds: mail, discussions, experts and people."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse, RedirectResponse, Response
from pydantic import BaseModel
from starlette.background import BackgroundTask

from mailwren.assistant import saved
from mailwren.assistant.discussions import Discussions, discussions
from mailwren.assistant.experts import Experts, experts
from mailwren.assistant.export import export
from mailwren.assistant.facet_names import UnlabelledError, categories
from mailwren.assistant.facets import MOST_MATCHES
from mailwren.assistant.narrowing import Narrowings, narrowings
from mailwren.assistant.person import Person, people_named
from mailwren.assistant.profile import Profile, profile
from mailwren.assistant.saved import Saved
from mailwren.assistant.search import MOST_RANKED, Results, search
from mailwren.assistant.summary import Summary, search_summary
from mailwren.assistant.term_clusters import related_words
from mailwren.errors import MailwrenError
from mailwren.search.query import closed
from mailwren.store import accounts
from mailwren.web.chips import chips, waiting_page
from mailwren.web.context import Context
from mailwren.web.downloads import FILE, as_download
from mailwren.web.paging import Offset
from mailwren.web.rendering import page

router = APIRouter()

ROWS = 20
_BEST = 6
Kind = Literal["", "discussions", "experts", "people"]
Sort = Literal["best", "date"]
Limit = Annotated[int, Query(ge=1, le=200)]


class Naming(BaseModel):
    name: str


class Saving(Naming):
    query: str


@router.get("/search", include_in_schema=False)
def search_page(context: Context, q: str = "", kind: Kind = "", sort: Sort = "best", offset: Offset = 0) -> Response:
    q, found, problem = q.strip(), None, None
    with context.glance() as home:
        if not accounts.every(home.db):
            return RedirectResponse("/accounts", 303)
        try:
            found = get_mail(context, q, sort, offset) if q and not kind else None
        except UnlabelledError:
            listing = partial(search, typed=q, limit=ROWS, by_date=sort == "date", offset=offset)
            return waiting_page(context, "Search", q, listing)
        except MailwrenError as error:
            problem = error
        state = {"q": q, "kind": kind, "sort": sort, "offset": offset, "size": ROWS, "most_ranked": MOST_RANKED}
        state |= {"chips": chips(home, found.rows if found else []), "closed": closed(q)}
        state |= {"categories": categories(home), "most_taught": MOST_MATCHES}
        state |= {"related": related_words(home, q) if found and found.rows else []}
        return page(home, "search.html", found=found, problem=problem, saved=saved.saved(home), **state)


@router.get("/search/parts/{part}", include_in_schema=False)
def search_fragment(
    context: Context,
    part: Literal["filters", "all-filters", "summary", "discussions", "experts", "people", "profile"],
    q: str = "",
    sort: Sort = "best",
) -> Response:
    """What takes long enough to follow the page."""
    getters: dict[str, Callable[[Context, str], object]] = {
        "filters": partial(get_filters, quickly=True),
        "all-filters": get_filters,
        "summary": get_summary,
        "discussions": get_discussions,
        "experts": get_experts,
        "people": get_people,
        "profile": get_profile,
    }
    try:
        found = getters[part](context, q)
    except MailwrenError as error:
        return page(None, "search_problem.html", problem=error)
    return page(None, f"search_{part.removeprefix('all-')}.html", found=found, q=q, sort=sort)


@router.get("/api/search")
def get_mail(context: Context, q: str, sort: Sort = "best", offset: Offset = 0, limit: Limit = ROWS) -> Results:
    """Mail, with snippets."""
    with context.glance() as home:
        return search(home, q, limit, by_date=sort == "date", offset=offset)


@router.get("/api/search/filters")
def get_filters(context: Context, q: str, quickly: bool = False) -> Narrowings:
    """Ways to narrow a search, with their counts. `quickly` leaves out facets that are yet to be worked out."""
    with context.glance() as home:
        return context.remembered(("narrowings", q, quickly), lambda: narrowings(home, q, quickly=quickly))


@router.get("/api/search/summary")
def get_summary(context: Context, q: str) -> Summary:
    """The best matches, in their writers' own sentences."""
    with context.glance() as home:
        return search_summary(home, q)


@router.get("/api/search/discussions")
def get_discussions(context: Context, q: str, limit: Limit = _BEST) -> Discussions:
    """The threads on a topic, and who was for and against."""
    with context.glance() as home:
        return context.remembered(("discussions", q, limit), lambda: discussions(home, q, limit))


@router.get("/api/search/experts")
def get_experts(context: Context, q: str, limit: Limit = _BEST) -> Experts:
    """Who knows about a topic."""
    with context.glance() as home:
        return context.remembered(("experts", q, limit), lambda: experts(home, q, limit))


@router.get("/api/search/people")
def get_people(context: Context, q: str, limit: Limit = _BEST) -> list[Person]:
    """The people of a name or address."""
    with context.glance() as home:
        return context.remembered(("people", q, limit), lambda: people_named(home, q, limit))


@router.get("/api/search/profile")
def get_profile(context: Context, q: str, kind: Literal["person", "organisation"] | None = None) -> Profile:
    """What the mail says about a person or an organisation."""
    with context.glance() as home:
        return context.remembered(("profile", q, kind), lambda: profile(home, q, kind))


@router.get("/search/export", include_in_schema=False)
@router.get("/api/search/export", response_class=Response, responses=FILE)
def get_export(context: Context, q: str) -> Response:
    """Every match as an mbox. If some cannot be read, its name says how many it holds."""
    folder = TemporaryDirectory()  # which only the owner can read, and which removes itself after a failure
    with context.open() as home:
        made = export(home, q, Path(folder.name) / "mail.mbox")
    if not made.messages:
        raise MailwrenError(f"There is nothing to export: {made.left_out[0].cause if made.left_out else 'no match'}")
    name = f"mail-only-{made.messages}-of-{made.messages + len(made.left_out)}.mbox" if made.left_out else "mail.mbox"
    return as_download(FileResponse(made.path, background=BackgroundTask(folder.cleanup)), name)


@router.get("/api/saved")
def get_saved(context: Context) -> list[Saved]:
    """The saved searches."""
    with context.glance() as home:
        return saved.saved(home)


@router.post("/api/saved/save")
def save_search(context: Context, saving: Saving) -> list[Saved]:
    """Keep a search under a name, in place of any that has it."""
    with context.open() as home:
        saved.save(home, saving.name, saving.query)
        return saved.saved(home)


@router.post("/api/saved/forget")
def forget_search(context: Context, naming: Naming) -> list[Saved]:
    """Remove a saved search."""
    with context.open() as home:
        saved.forget(home, naming.name)
        return saved.saved(home)
