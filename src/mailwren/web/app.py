"""The routes of all pages, and the one place where a failure becomes an answer."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from mailwren.assistant.failures import one_line
from mailwren.errors import MailwrenError
from mailwren.web import (
    accounts,
    activity,
    adding,
    backup,
    calendars,
    facets,
    folders,
    inbox,
    insights,
    message,
    methods,
    notifications,
    organize,
    own_templates,
    priority,
    progress,
    records,
    reply,
    rule_exchange,
    rule_learning,
    rules,
    search,
    settings,
    spam,
    subscriptions,
    tax,
    teach,
    todo,
    topics,
)
from mailwren.web.access import Guard
from mailwren.web.address import Address
from mailwren.web.context import Shared
from mailwren.web.rendering import page

_ROUTERS = [
    inbox.router,
    todo.router,
    records.router,
    tax.router,
    priority.router,
    subscriptions.router,
    spam.router,
    teach.router,
    folders.router,
    rules.router,
    rule_learning.router,
    rule_exchange.router,
    organize.router,
    topics.router,
    facets.router,
    own_templates.router,
    insights.router,
    methods.router,
    activity.router,
    message.router,
    reply.router,
    calendars.router,
    search.router,
    accounts.router,
    adding.router,
    notifications.router,
    settings.router,
    backup.router,
    progress.router,
]


def create_app(shared: Shared, address: Address) -> ASGIApp:
    # FastAPI's pages for browsing an API load their scripts from elsewhere.
    app = FastAPI(title="mailwren", openapi_url="/api/openapi.json", docs_url=None, redoc_url=None)
    app.state.shared = shared
    for router in _ROUTERS:
        app.include_router(router)
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
    for kind in (MailwrenError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _failed)

    async def ahead_of_the_desk(scope: Scope, receive: Receive, send: Send) -> None:
        with shared.desk.giving_way():
            await app(scope, receive, send)

    return Guard(ahead_of_the_desk, address.secret, address.port)


def _failed(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, text = error.status_code, f"{error.detail}."
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        status, text = 422, f"{first['loc'][-1]}: {first['msg']}."  # never the value, which may be a password
    else:
        status, text = 400 if isinstance(error, MailwrenError) else 500, one_line(error)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": text}, status)
    try:
        with request.app.state.shared.open() as home:
            return page(home, "error.html", status, text=text)
    except Exception:
        return page(None, "error.html", status, text=text)
