"""`org`: many people's mailboxes, for the operator of an archive."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mailwren.cli import find
from mailwren.cli.context import DISCUSSIONS, say_discussions
from mailwren.cli.output import finish, say, say_json, say_notes, say_table
from mailwren.cli.people import PEOPLE, say_experts
from mailwren.cli.search import QUERY_SETTINGS, query_of, say_found
from mailwren.cli.session import NUMBER, all_option, bar_option, json_option, located
from mailwren.wording import counted, moment

if TYPE_CHECKING:
    from mailwren.assistant.org.stores import Organisation

_ROWS = 20
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
only_option = click.option("--mailbox", "only", multiple=True, metavar="NAME", help="Only this one. May be repeated.")
stores_option = click.option(
    "--stores", type=_FOLDER, envvar="MAILWREN_STORES", help="Where the stores are. Default: org in mailwren's folder."
)
_CLUSTER_OPTIONS = [
    stores_option,
    click.option("--workers", type=click.IntRange(0, 1024), metavar="N", help="Local processes; 0 works in this one."),
    click.option("--scheduler", metavar="ADDRESS", help="A dask scheduler whose workers see the same paths."),
    click.option("--tls-ca-file", type=_FILE, help="The authority that signed the scheduler's certificate."),
    click.option("--tls-cert", type=_FILE, help="Your certificate."),
    click.option("--tls-key", type=_FILE, help="Its key, if that is a file of its own."),
    click.option(
        "--timeout",
        type=click.IntRange(1, 86_400),
        default=30,
        metavar="SECONDS",
        help="How long to wait for a scheduler or a worker. Default: 30.",
    ),
]


@dataclass(frozen=True)
class _Where:
    stores: Path | None
    workers: int | None = None
    scheduler: str | None = None
    tls_ca_file: Path | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    timeout: int = 30


def _with_cluster_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets them as one argument, `where`."""

    @wraps(command)
    def gathered(**given: Any) -> None:
        where = _Where(**{name: given.pop(name) for name in _Where.__dataclass_fields__})
        if where.scheduler is not None and where.workers is not None:
            raise click.UsageError("--workers and --scheduler do not go together.")
        if where.scheduler is None and (where.tls_ca_file or where.tls_cert or where.tls_key):
            raise click.UsageError("The TLS options need --scheduler.")
        command(where, **given)

    decorated: Callable[..., None] = gathered
    for option in reversed(_CLUSTER_OPTIONS):
        decorated = option(decorated)
    return decorated


def _query_command(command: Callable[..., None]) -> click.Command:
    words = click.argument("words", metavar="QUERY", nargs=-1, required=True)
    decorated = words(only_option(_with_cluster_options(all_option(json_option(command)))))
    return org.command(context_settings=QUERY_SETTINGS)(decorated)


@contextmanager
def _opened(where: _Where) -> Iterator["Organisation"]:
    from mailwren.assistant.org.stores import Organisation

    with located() as (home, _, progress):
        if not where.stores:
            home.mkdir(0o700, parents=True, exist_ok=True)
        yield Organisation(where.stores or home / "org", progress)


@contextmanager
def _running(archive: "Organisation", where: _Where, long_jobs: int = 0) -> Iterator[None]:
    """Unless told otherwise, long jobs get a process for each processor, and short ones stay in this process."""
    from mailwren.assistant.org.cluster import Scheduler, cluster

    workers = min(long_jobs, os.cpu_count() or 1) if where.workers is None else where.workers
    if where.scheduler is None and not workers:
        yield
        return
    files = where.tls_ca_file, where.tls_cert, where.tls_key
    scheduler = None if where.scheduler is None else Scheduler(where.scheduler, *files)
    with cluster(scheduler, workers, where.timeout) as archive.runner:
        yield


def _finish(archive: "Organisation", as_json: bool) -> None:
    say_notes(archive.notes(), as_json=as_json)
    finish(archive.problems())


@click.group()
def org() -> None:
    """Keep and search an organisation's archive of many mailboxes.

    A tool for its operator, who can read all the mail that is not excluded.
    """


@org.command()
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--exclude", multiple=True, metavar="PATTERN", help="From now on leave out NAME, NAME/FOLDER or '*/FOLDER'."
)
@click.option("--no-learn", is_flag=True, help="Only index, without attachments.")
@_with_cluster_options
@all_option
@json_option
def sync(
    where: _Where, directory: Path, exclude: tuple[str, ...], no_learn: bool, everything: bool, as_json: bool
) -> None:
    """Read each folder in DIR as one person's mailbox, into a store of its own.

    It reads only what is new, changes no mailbox, and leaves out drafts, junk and trash.
    """
    from mailwren.assistant.org.syncing import mailbox_paths, sync_all

    with _opened(where) as archive:
        paths = mailbox_paths(archive, directory)
        archive.exclude(exclude)
        with _running(archive, where, len(paths)):
            report = sync_all(archive, paths, learn=not no_learn)
    if as_json:
        say_json(report)
    else:
        changed = [row for row in report.mailboxes if everything or row.new or row.deleted or row.set_aside]
        if shown := changed[: None if everything else _ROWS]:
            lines = ([row.mailbox, f"{row.new:,}", f"{row.deleted:,}", f"{row.set_aside:,}"] for row in shown)
            say_table(["Mailbox", ">New", ">Deleted", ">Set aside"], lines)
        if len(changed) > len(shown):
            say(f"{len(changed) - len(shown):,} more changed.")
        total = len(report.mailboxes)
        done = f"{total - len(archive.failures):,} of {counted(total, 'mailbox', 'mailboxes')}"
        excluded = f", and {len(report.excluded):,} excluded" * bool(report.excluded)
        say(f"{done} up to date{excluded}: {counted(sum(row.new for row in report.mailboxes), 'new message')}.")
    say_notes(report.notes, as_json=as_json)
    finish(archive.problems())


@_query_command
@click.option("--sort", type=click.Choice(["best", "date"], case_sensitive=False), default="best", help="The order.")
def search(
    where: _Where, words: tuple[str, ...], sort: str, only: tuple[str, ...], everything: bool, as_json: bool
) -> None:
    """Find mail in all mailboxes, each message once. QUERY is as for `search`."""
    from mailwren.assistant.org.searching import search
    from mailwren.assistant.search import MOST_RANKED

    with _opened(where) as archive, _running(archive, where):
        found = search(archive, query_of(words), None if everything else _ROWS, by_date=sort == "date", only=only)
    if as_json:
        say_json(found.rows)
    else:
        for row in found.rows:
            say_found(row, [f"{place.account}/{place.folder}" for place in row.locations], 60)
        if found.more or not found.rows:
            say("--all shows the rest." if found.rows else "Nothing was found.")
    bound = f"Over {MOST_RANKED:,} messages match in one mailbox, so only its newest were ranked. Add a word."
    say_notes([bound] * found.bounded, as_json=as_json)
    _finish(archive, as_json)


@org.command()
@click.argument("message", metavar="MAILBOX:ID")
@stores_option
@json_option
@click.pass_context
def show(context: click.Context, message: str, stores: Path | None, as_json: bool) -> None:
    """Print a message."""
    from mailwren.assistant.org.searching import locate

    with _opened(_Where(stores)) as archive:
        mailbox, number = locate(archive, message)
    context.obj = mailbox.store
    context.invoke(find.show, message=number, as_json=as_json)


@_query_command
def experts(where: _Where, words: tuple[str, ...], only: tuple[str, ...], everything: bool, as_json: bool) -> None:
    """Find who knows about a topic, by what they wrote in any mailbox."""
    from mailwren.assistant.org.pooling import experts

    with _opened(where) as archive, _running(archive, where):
        found = experts(archive, query_of(words), None if everything else PEOPLE, only)
    say_experts(found, as_json)
    _finish(archive, as_json)


@_query_command
def discussions(where: _Where, words: tuple[str, ...], only: tuple[str, ...], everything: bool, as_json: bool) -> None:
    """Find the threads on a topic, joined across mailboxes, and who was for and against."""
    from mailwren.assistant.org.pooling import discussions

    with _opened(where) as archive, _running(archive, where):
        found = discussions(archive, query_of(words), None if everything else DISCUSSIONS, only)
    say_discussions(found, everything, as_json)
    _finish(archive, as_json)


@org.command()
@bar_option
@click.option("--last", type=NUMBER, metavar="N", help="Rank only the newest N messages of each, which is quicker.")
@click.option("--models", type=_FOLDER, help="Start from the general models that `org fit` wrote here.")
@only_option
@_with_cluster_options
@all_option
@json_option
def replay(
    where: _Where,
    min_probability: float | None,
    last: int | None,
    models: Path | None,
    only: tuple[str, ...],
    everything: bool,
    as_json: bool,
) -> None:
    """Show how well each person's history would have been filed."""
    from mailwren.assistant.org.replaying import replay_all

    with _opened(where) as archive, _running(archive, where, len(archive.mailboxes(only))):
        found = replay_all(archive, min_probability, last, models, only)
    if as_json:
        say_json(found)
    else:
        scored = [(row.mailbox, row.overall) for row in found.mailboxes if row.overall]
        shown = scored[: None if everything else _ROWS]
        if found.overall:
            say_table(
                ["Mailbox", ">Filed", ">First", ">In three", ">Filed for them", ">Wrong moves"],
                (
                    [
                        name,
                        f"{one.filed:,}",
                        *(f"{share:.1%}" for share in (one.right_first, one.right_in_three, one.filed_alone)),
                        f"{one.wrong:,} of {one.moves:,}",
                    ]
                    for name, one in [*shown, ("(all)", found.overall)]
                ),
            )
        if len(scored) > len(shown):
            say(f"--all shows all {len(scored):,} mailboxes.")
        if unscored := len(found.mailboxes) - len(scored):
            say(f"Too little filed mail to go by in {counted(unscored, 'mailbox', 'mailboxes')}.")
    _finish(archive, as_json)


@org.command()
@click.option("--output", type=_FOLDER, help="The folder to write. Default: general, beside the stores.")
@click.option("--most", type=click.IntRange(2), default=30, metavar="N", help="Learn from N mailboxes. Default: 30.")
@click.option("--without", multiple=True, metavar="NAME", help="Leave this one out, to try the models on it.")
@_with_cluster_options
@json_option
def fit(where: _Where, output: Path | None, most: int, without: tuple[str, ...], as_json: bool) -> None:
    """Learn general filing and priority models for new colleagues. They hold no names or text."""
    from mailwren.assistant.org.fitting import fit_models

    with _opened(where) as archive, _running(archive, where, min(most, len(archive.mailboxes()))):
        output = output.expanduser().resolve() if output else archive.folder / "general"
        fitted = fit_models(archive, output, most, without)
    if as_json:
        say_json({"models": fitted})
    else:
        for one in fitted:
            basis = f"{counted(one.examples, 'example')} from {counted(one.mailboxes, 'mailbox', 'mailboxes')}"
            say(f"The {one.model} model: {f'{basis}, in {one.path}' if one.path else 'too little to learn from'}.")
        say(f"A colleague copies {output}, and sets general_models = 'THE COPY' in their settings.")
    _finish(archive, as_json)


@org.command()
@stores_option
@all_option
@json_option
def status(stores: Path | None, everything: bool, as_json: bool) -> None:
    """List the mailboxes that have a store, and what is excluded."""
    from mailwren.assistant.org.syncing import standings

    with _opened(_Where(stores)) as archive:
        rows = standings(archive)
    if as_json:
        say_json({"stores": archive.folder, "exclusions": archive.exclusions, "mailboxes": rows})
    else:
        shown = rows[: None if everything else _ROWS]
        say_table(
            ["Mailbox", ">Messages", ">Store", "Synced", ""],
            (
                [
                    row.mailbox,
                    f"{row.messages:,}",
                    f"{row.store_bytes / 1e6:,.1f} MB",
                    moment(row.synced_at),
                    row.problem or "",
                ]
                for row in shown
            ),
        )
        if len(rows) > len(shown):
            say(f"--all shows all {len(rows):,} mailboxes.")
        left_out = ", ".join(["drafts", "junk", "trash", *archive.exclusions])
        say(f"Left out: {left_out}. Patterns go in {archive.patterns_path}")
    _finish(archive, as_json)


@org.command()
@click.argument("name")
@stores_option
@json_option
def forget(name: str, stores: Path | None, as_json: bool) -> None:
    """Remove a mailbox's store. Its mail is not touched."""
    with _opened(_Where(stores)) as archive:
        name = archive.forget(name)
    if as_json:
        say_json({"forgotten": name})
    else:
        say(
            f"Removed the store of {name}. If its mailbox is still there, the next sync reads it unless it is excluded."
        )
