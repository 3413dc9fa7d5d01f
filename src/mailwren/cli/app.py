"""The group of all commands, and the one place where a failure becomes a line and an exit code."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import click

from mailwren.cli.output import complain
from mailwren.errors import MailwrenError

# Each is "module.command", and is imported when it is needed.
_COMMANDS = {
    "Start here": "sources.add sync.sync replay.replay inbox.inbox file.file runs.undo",
    "In the browser, or on made-up mail": "serve.serve demo.demo",
    "Filing": """inbox.why file.move runs.confirm runs.log rules.rules organize.organize topics.topics folders.folders
        teach.teach""",
    "What needs you": "todo.todo priority.priority priority.snooze spam.spam subscriptions.subscriptions",
    "While you are away": "watch.watch auto.auto notify.notify digest.digest service.service classify.classify",
    "Finding": """search.search search.saved find.show thread.thread context.summary context.related
        context.discussions people.experts people.person profile.profile facets.facets facets.label""",
    "Mail as data": """records.records extract.extract templates.templates calendars.calendar calendars.contact
        reply.reply reply.forms files.attachments files.export""",
    "Accounts": "sources.sources login.login me.me attach.attach attach.detach sources.remove",
    "Care": "health.status health.doctor backup.backup backup.restore backup.rebuild",
    "Many mailboxes": "org.org",
    "Other programs": "mcp.mcp completion.completion",
}
_SECTIONS = {heading: [path.split(".") for path in paths.split()] for heading, paths in _COMMANDS.items()}
_MODULES = {name: module for section in _SECTIONS.values() for module, name in section}


class _InSections(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in _MODULES else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _MODULES:
            self.commands = {name: _command(name) for name in _MODULES}  # for click to suggest one
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _MODULES))
        for heading, section in _SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), _command(name).get_short_help_str(200)) for _, name in section])


def _command(name: str) -> click.Command:
    command: click.Command = getattr(import_module(f"mailwren.cli.{_MODULES[name]}"), name)
    return command


@click.group("mailwren", cls=_InSections, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mailwren")
def app() -> None:
    """A private mail assistant that learns from your folders and files your mail.

    Mail is moved only on `--apply`, by `move` and `undo`, or after `auto on`.
    """


def run(arguments: Sequence[str], home: Path | None = None) -> int:
    """Run one command line and return its exit code. `home` takes the place of mailwren's usual folder."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        return app.main(arguments, "mailwren", standalone_mode=False, obj=home, windows_expand_args=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "mailwren"
        said = error.format_message()
        complain(f"{said if said.endswith(('.', '?', '?)')) else said + '.'} See `{command} --help`.")
        return 2
    except click.Abort:
        complain("Stopped. Nothing is lost: run the command again to go on.")
        return 130
    except MailwrenError as error:
        complain(str(error))
        return 1
