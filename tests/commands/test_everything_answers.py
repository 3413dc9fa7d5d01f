"""Every command without arguments and every page without parameters, before and after there is mail."""

import os

import click
import pytest
from support import about, letter, user_data

from mailwren.cli.app import app
from mailwren.web.app import _ROUTERS

# These run until stopped, wait for input or reach the desktop. Each has tests of its own.
LEFT_OUT = {"serve", "watch", "mcp", "demo", "classify", "service", "notify test", "rules edit"}


def commands(group=app, above=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command, words = group.get_command(context, name), (*above, name)
        if " ".join(words) not in LEFT_OUT:
            yield words
            if isinstance(command, click.Group):
                yield from commands(command, words)


@pytest.fixture(params=["empty", "synced"])
def started(request, mailwren, mailbox, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    if request.param == "synced":
        mailbox.put("INBOX", about("Travel"))
        mailbox.put("INBOX", letter("\x1b[2J<script>x</script>", "Could you send me the \x1b[2J plan?", day=21))
        mailwren.read(mailbox)
    return mailwren


def test_every_command_answers_or_fails_in_one_line(started, mailbox):
    before = mailbox.state()
    for words in commands():
        result = started.attempt(*words)
        assert result.code == 0 or len(result.err.splitlines()) <= 1, words
        assert "\x1b" not in result.out + result.err, words
    assert mailbox.state() == before


def test_every_page_answers(started, mailbox, serve):
    served = serve()
    before = mailbox.state(), user_data(started.home)
    for route in (route for router in _ROUTERS for route in router.routes):
        if "GET" in route.methods and "{" not in route.path and not route.path.startswith("/api/"):
            answer = served.ask(route.path)
            assert answer.status < 500, (route.path, answer.text)
            assert "<script>x" not in answer.text, route.path
    assert (mailbox.state(), user_data(started.home)) == before


def test_an_option_before_a_subcommand_is_not_dropped_in_silence(mailwren):
    assert "after `start`" in mailwren.refuses("todo", "--account", "Mail", "start", "2021")
    assert "after `list`" in mailwren.refuses("records", "--json", "invoice")


@pytest.mark.skipif(os.name == "nt", reason="there, every ~name is taken for a user's folder")
@pytest.mark.parametrize("command", ["add", "extract"])
def test_a_tilde_without_its_slash_is_refused(mailwren, command):
    assert "write ~/" in mailwren.refuses(command, "~Maildir")


def test_an_editor_that_fails_is_told_in_one_line(mailwren, mailbox, monkeypatch):
    mailwren("add", mailbox.root)
    monkeypatch.setenv("VISUAL", "no-such-editor")
    mailwren("templates", "add", "talks", "room", "--search", "subject:talk")
    assert "Set EDITOR" in mailwren.refuses("templates", "edit", "talks")
