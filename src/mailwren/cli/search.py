"""`search` and `saved`."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from mailwren.cli.output import day, marks, say, say_json, say_marked, say_notes, say_table, sender, shorten
from mailwren.cli.session import all_option, json_option, opened, row_limit, whole_option

if TYPE_CHECKING:
    from mailwren.assistant.search import Found

QUERY_SETTINGS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
"""For a command that takes a query, in which a word may start with a minus."""
_SHELL_PHRASE = re.compile(r'(-?(?:\w+:)?)([^"():]+ [^"():]+)')


def query_of(arguments: Sequence[str]) -> str:
    """A lone argument is the whole query. Of several, one with spaces is a phrase whose quotes the shell took."""
    if option := next((one for one in arguments if re.fullmatch(r"--[a-z][\w=-]*", one)), None):
        raise click.NoSuchOption(option)

    def requoted(argument: str) -> str:
        phrase = _SHELL_PHRASE.fullmatch(argument)
        return f'{phrase[1]}"{phrase[2]}"' if phrase and " OR " not in argument else argument

    return arguments[0] if len(arguments) == 1 else " ".join(map(requoted, arguments))


@click.command(context_settings=QUERY_SETTINGS)
@click.argument("query", nargs=-1, required=True)
@click.option("--sort", type=click.Choice(["best", "date"], case_sensitive=False), default="best", help="The order.")
@click.option("--save", metavar="NAME", help="Keep the search, to use as saved:NAME.")
@all_option
@json_option
def search(query: tuple[str, ...], sort: str, save: str | None, everything: bool, as_json: bool) -> None:
    """Find mail, best first.

    \b
    QUERY has words, "phrases", OR, -minus, (brackets) and prefixes*, and these fields:
      from: to: cc: subject: body: list: filename: attachment: has:attachment
      folder: account: is:unread is:read is:flagged is:answered larger:5M smaller:
      before: after: date:2024-03..2024-06 thread:ID saved:NAME
      type: act: tone: scope: and your own facets, is:labelled
    """
    from mailwren.assistant.search import MOST_RANKED, search
    from mailwren.assistant.term_clusters import related_words

    typed = query_of(query)
    with opened() as home:
        if save is not None:
            from mailwren.assistant import saved

            saved.save(home, save, typed)
        results = search(home, typed, row_limit(home, everything), by_date=sort == "date")
        related = [] if as_json else related_words(home, typed)
    if as_json:
        say_json(results.rows)
    else:
        for row in results.rows:
            say_found(row, [place.folder for place in row.locations], 30)
        if results.more or not results.rows:
            say("--all shows the rest." if results.rows else "Nothing was found.")
        if related:
            say(f"Related words: {', '.join(related)}")
    bound = f"Over {MOST_RANKED:,} messages match, so only the newest were ranked. Add a word, or before:DATE."
    notes = [bound] * results.bounded + [f"Did you mean: {results.suggestion}"] * bool(results.suggestion)
    say_notes(results.notes + notes + [f"Saved as saved:{save}."] * bool(save), as_json=as_json)


def say_found(row: "Found", places: Sequence[str], width: int) -> None:
    tags = [shorten(", ".join(places), width), *marks(row)]
    lead, subject = f"{row.id:>6}  {day(row)}  {sender(row)}: ", row.subject[:100] or "(no subject)"
    say_marked(lead, subject, row.subject_highlights, "".join(f"  [{tag}]" for tag in tags))
    if row.snippet:
        say_marked(" " * 8, row.snippet, row.highlights)


@click.command()
@click.option("--forget", metavar="NAME", help="Remove this one.")
@whole_option
@json_option
def saved(forget: str | None, as_json: bool) -> None:
    """List the saved searches."""
    from mailwren.assistant import saved

    with opened() as home:
        if forget is not None:
            saved.forget(home, forget)
        rows = saved.saved(home)
    if as_json:
        say_json(rows)
    elif forget is not None:
        say(f'Forgot the search "{forget}".')
    elif rows:
        say_table(["Name", "Search"], ([row.name, row.query] for row in rows))
    else:
        say("No search is saved. Run `mailwren search QUERY --save NAME`.")
