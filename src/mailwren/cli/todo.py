"""`todo`, and closing, reopening and adding its items."""

from typing import TYPE_CHECKING

import click

from mailwren.cli.output import say, say_json, say_more, say_notes, say_table, shorten
from mailwren.cli.session import account_option, all_option, has_subcommand, json_option, opened, row_limit
from mailwren.wording import counted

if TYPE_CHECKING:
    from mailwren.assistant.todo import Decision, TodoList

_ids = click.argument("ids", metavar="ID...", nargs=-1, required=True)


@click.group(invoke_without_command=True)
@click.option("--kind", type=click.Choice(["asked", "promised", "waiting"], case_sensitive=False), help="Only these.")
@click.option("--since", metavar="DATE", help="Mail from this date on, as 2024-03-01, March or 90d.")
@click.option("--closed", is_flag=True, help="List the closed items instead.")
@account_option
@all_option
@json_option
def todo(
    kind: str | None,
    since: str | None,
    closed: bool,
    account: str | None,
    everything: bool,
    as_json: bool,
) -> None:
    """List what you were asked, what you promised and what you are waiting for.

    It begins 30 days before the newest mail at first use. An item stays until a reply closes it, or you do.
    """
    if has_subcommand():
        return
    from mailwren.assistant.todo import NOT_CAUGHT_UP, begin, catch_up_if_free, scopes, todo_list

    with opened() as home:
        if not since:
            begin(home, account)
        covered = scopes(home, account, since)
        is_current = catch_up_if_free(home, covered)
        listing = todo_list(home, covered, kind, closed=closed, limit=row_limit(home, everything))
    if as_json:
        say_json(listing.rows)
    else:
        _show(listing, closed)
    say_notes([] if is_current else [NOT_CAUGHT_UP], as_json=as_json)


def _show(listing: "TodoList", closed: bool) -> None:
    import shutil
    import textwrap

    from mailwren.assistant.todo import HEADINGS, STATES

    width = max(shutil.get_terminal_size().columns - 50, 30)
    for kind, heading in HEADINGS.items():
        if rows := [row for row in listing.rows if row.kind == kind]:
            total, table = listing.counts[kind], []
            say(f"{heading}: {total:,}", fg="cyan", bold=True)
            for row in rows:
                first, *rest = textwrap.wrap(f"({STATES[row.state]}) {row.sentence}" if closed else row.sentence, width)
                table += [[row.id, row.date[:10], shorten(row.person, 22), first], *(["", "", "", one] for one in rest)]
            say_table([">id", "date", "who", "sentence"], table)
            say_more(total, len(rows))
            say()
    if not listing.rows:
        state = "closed" if closed else "open"
        say(f"Nothing is {state} in the mail since {listing.since}. --since looks further back.")
    elif closed:
        say(f"From the mail since {listing.since}. `mailwren todo reopen ID` puts one back.")
    else:
        say(f"From the mail since {listing.since}. Close one with `mailwren todo done ID` or `todo dismiss ID`.")


def _decide(ids: tuple[str, ...], state: "Decision", word: str, as_json: bool) -> None:
    from mailwren.assistant.todo import decide

    with opened() as home:
        result = decide(home, ids, state)
    if as_json:
        return say_json(result)
    for row in result.rows:
        say(f"{word} {row.id}: {shorten(row.sentence, 90)}")
    if result.similar:
        fate = "left the list too; `mailwren todo --closed` has them" if state == "dismissed" else "came back"
        say(f"{counted(result.similar, 'similar item')} {fate}.")
    return None


@todo.command()
@_ids
@json_option
def done(ids: tuple[str, ...], as_json: bool) -> None:
    """Close items. A message's id stands for all of its items."""
    _decide(ids, "done", "Closed", as_json)


@todo.command()
@_ids
@json_option
def dismiss(ids: tuple[str, ...], as_json: bool) -> None:
    """Say that these are no requests or promises. It learns from that."""
    _decide(ids, "dismissed", "Dismissed", as_json)


@todo.command()
@_ids
@json_option
def reopen(ids: tuple[str, ...], as_json: bool) -> None:
    """Put closed items back. Only a new reply closes them again."""
    _decide(ids, "open", "Reopened", as_json)


@todo.command()
@click.argument("message", metavar="ID")
@click.argument("words", nargs=-1, required=True)
@click.option("--promise", is_flag=True, help="The sentence promises something, instead of asking for it.")
@json_option
def add(message: str, words: tuple[str, ...], promise: bool, as_json: bool) -> None:
    """Add the sentence of a message that holds these words. It learns from that."""
    from mailwren.assistant.todo import add

    with opened() as home:
        row = add(home, message, " ".join(words), promise=promise)
    if as_json:
        say_json(row)
    else:
        say(f"Added {row.id}: {shorten(row.sentence, 90)}")


@todo.command()
@click.argument("date", nargs=-1, required=True)
@account_option
@json_option
def start(date: tuple[str, ...], account: str | None, as_json: bool) -> None:
    """Let the list begin at this date from now on, as after a long time away."""
    from mailwren.assistant.todo import start_from

    with opened() as home:
        since = start_from(home, account, " ".join(date))
    if as_json:
        say_json({"since": since})
    else:
        say(f"The list now begins with the mail of {since}.")
