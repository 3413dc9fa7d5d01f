"""Notifications through `watch`, to a command that writes down what it gets, and to a desktop of the test's own."""

import json
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from support import OWNER, START, Mailbox, letter

from mailwren.assistant import notification_delivery, notifying
from mailwren.assistant.home import Home
from mailwren.store import accounts
from mailwren.web import notifications as web
from mailwren.web.activity import digest_page
from mailwren.web.context import Shared

BOSS = "boss@example.net"
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the commands are for a POSIX shell")


def fresh(subject, sender=BOSS, hours_ago=0.0, **more):
    return letter(subject, sender=sender, day=(datetime.now(UTC) - START) / timedelta(days=1) - hours_ago / 24, **more)


def newsletter(subject):
    return fresh(subject, "news@shop.example", to="all@shop.example", headers="List-Id: <all.shop.example>\n")


class Scene:
    def __init__(self, mailwren, folder):
        self.mailwren, self.box, self.log = mailwren, Mailbox(folder / "Mail"), folder / "told"
        self.box.put("Sent", letter(sender=OWNER, to=BOSS), "S")
        self.box.put("INBOX", fresh("There before"))
        mailwren.read(self.box)
        mailwren("priority", "always", BOSS)
        self.log.touch()

    def on(self, *options):
        self.mailwren("notify", "on", "--quiet", "none", "--command", f"cat >> '{self.log}'", *options)

    def arrive(self, *mail):
        """What the command was told in one round."""
        for raw in mail:
            self.box.put("INBOX", raw)
        self.log.write_text("")
        self.mailwren("watch", "--once")
        return [json.loads(line) for line in self.log.read_text().splitlines()]

    def waited(self, *options):
        reports = self.mailwren.json("digest", *options)["accounts"]
        return {row["subject"]: row["outcome"] for report in reports for row in report["waited"]}


@pytest.fixture
def scene(mailwren, tmp_path):
    return Scene(mailwren, tmp_path)


def test_only_new_unread_mail_of_others_is_announced_once_and_as_a_count(scene, mailwren):
    assert not mailwren.json("notify", "status")["enabled"]
    assert scene.arrive(fresh("While off")) == []
    scene.on()
    scene.box.put("INBOX", fresh("Read"), "S")
    scene.box.put("Junk", fresh("Junked"))
    for subject in ("Snoozed", "Spam"):
        scene.box.put("INBOX", fresh(subject))
    mailwren("sync")
    mailwren("snooze", mailwren.find("subject:snoozed")["id"], "tomorrow")
    mailwren("spam", "mark", "--spam", mailwren.find("subject:spam")["id"])
    assert scene.log.read_text() == ""
    new = fresh("New")
    assert scene.arrive(new, fresh("Old", hours_ago=30), fresh("Mine", OWNER), newsletter("Sale")) == [{"count": 1}]
    scene.box.path_of(new).unlink()
    assert scene.arrive() == scene.arrive(new, new + b"A list's footer\n") == []
    assert scene.waited() == {"Sale": "minor"}
    assert scene.waited() == {}


def test_accounts_share_the_budget_and_a_first_sync_is_old_mail(scene, mailwren, tmp_path):
    scene.on("--budget", "2", "--details")
    other = Mailbox(tmp_path / "Other")
    other.put("INBOX", fresh("In the first sync"))
    mailwren("add", other.root)
    assert scene.arrive() == []
    both = fresh("In both; $(true)")
    other.put("INBOX", both)
    [told] = scene.arrive(both)
    assert [(one["subject"], one["sender"]) for one in told["messages"]] == [("In both; $(true)", BOSS)]
    other.put("INBOX", fresh("Third"))
    assert [told["count"] for told in scene.arrive(fresh("Second"))] == [1]
    assert scene.waited() == {"Third": "budget"}
    with Home(mailwren.home) as home:
        assert [notifying.used_today(home, int(time.time()) + days * 86_400) for days in (0, 2)] == [2, 0]
    assert not mailwren.json("notify", "on", "--command", "another")["details"]


def test_mail_in_the_quiet_hours_waits_for_the_digest_until_it_is_read(scene, mailwren):
    hour = datetime.now().hour
    scene.on("--quiet", f"{hour:02}:00-{(hour + 2) % 24:02}:00")
    late = fresh("At night")
    assert scene.arrive(late) == []
    assert "At night (came in the quiet hours)" in mailwren("digest", "--peek")
    scene.on()
    scene.box.flag(late, "S")
    assert scene.arrive() == [] and scene.waited() == {}
    assert mailwren.json("notify", "status")["owner_seems"] == "at your mail"


def test_neither_a_crash_nor_a_failure_brings_a_second_try(scene, mailwren, monkeypatch):
    scene.on()
    scene.box.put("INBOX", fresh("Crash"))
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(notifying, "deliver", lambda *_: sys.exit())
        mailwren("watch", "--once")
    assert scene.arrive() == []
    monkeypatch.setattr(notification_delivery, "PATIENCE", 0.05)
    scene.on("--command", "sleep 30 # token")
    scene.box.put("INBOX", fresh("Stalled"))
    assert "did not end in" in mailwren.refuses("watch", "--once")
    assert "did not end in" in (status := mailwren("notify", "status")) and "token" not in status
    monkeypatch.undo()
    scene.on("--command", "exit 3")
    assert "exit code 3" in mailwren.refuses("notify", "test")
    scene.on()
    assert scene.arrive() == [] and scene.waited() == {"Crash": "unconfirmed", "Stalled": "unconfirmed"}


def test_a_rule_can_ask_for_mail_that_was_not_worth_it(scene, mailwren):
    scene.on("--details")
    assert scene.arrive(newsletter("Sale")) == []
    ids = [int(mailwren.find(word)["id"]) for word in ("sale", "before")]
    for expected in (["A rule of yours."], []):
        with Home(mailwren.home) as home:
            notifying.ask_for_notification(home, accounts.every(home.db)[0], dict.fromkeys(ids, "A rule of yours."))
        assert [one["reason"] for told in scene.arrive() for one in told["messages"]] == expected


def test_a_renumbered_inbox_holds_no_new_mail(mailwren, empty_account):
    def announced():
        return [line for line in mailwren("watch", "--once").splitlines() if "Notified" in line]

    empty_account.put("INBOX", fresh("There before"))
    mailwren("notify", "on", "--quiet", "none", "--command", "true")
    mailwren("add", *empty_account.address())
    assert not announced()
    mailwren("priority", "always", BOSS)
    empty_account.put("INBOX", fresh("New"))
    assert announced()
    empty_account.renumber("INBOX")
    assert not announced()


def test_the_page_sets_the_limits_and_never_a_command(scene, mailwren):
    scene.on()
    scene.arrive(fresh("<b>Urgent"), newsletter("<i>Sale"))
    with closing(Shared(mailwren.home, mailwren.home / "settings.toml")) as shared:
        state = web.choose_notifications(shared, web.NotifyChoices(budget=3, quiet="9pm-6am"))
        pages = web.notifications_page(shared).body.decode(), digest_page(shared).body.decode()
    assert (state.enabled, state.budget, state.quiet_hours, state.channel) == (True, 3, "21:00-06:00", "command")
    assert "&lt;b&gt;Urgent" in pages[0] and "cat &gt;" not in pages[0]
    assert "&lt;i&gt;Sale" in pages[1] and "Urgent" not in pages[1]
    with pytest.raises(ValueError, match="command"):
        web.NotifyChoices(command="true")


def test_bad_options_change_nothing(mailwren):
    for options in (["--budget", "-1"], ["--quiet", "late"], ["--command", " "], ["--details"]):
        assert mailwren.refuses("notify", "on", *options)
    assert not mailwren.json("notify", "status")["enabled"]


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("dbus-daemon"), reason="needs dbus-daemon")
def test_the_desktop_gets_it_over_a_private_bus(mailwren, tmp_path, monkeypatch):
    from desktop import Desktop

    # After any browser test, this thread has an event loop running.
    with Desktop(tmp_path) as desktop, ThreadPoolExecutor(1) as apart:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", desktop.address)
        assert "could not be reached" in apart.submit(mailwren.refuses, "notify", "test").result()
        desktop.serve()
        apart.submit(mailwren, "notify", "test").result()
        assert desktop.shown == [("mailwren", "This is a test\nYou asked for it.")]
