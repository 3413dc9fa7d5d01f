"""Wherever the connection breaks, no message is lost, doubled, expunged or marked read."""

import re
import subprocess
from collections import Counter
from contextlib import ExitStack, closing, suppress
from itertools import count

import pytest
from proxy import Fault, Proxy
from support import Mailbox, about, letter

from mailwren.assistant.executor import PlannedMove, execute
from mailwren.assistant.home import Home
from mailwren.assistant.sync import sync_account
from mailwren.sources.protocol import SourceUnavailableError
from mailwren.store import accounts, folders, journal, lessons
from mailwren.store.placements import Placer

FILE = ("file", "--apply", "--min-probability", "0.3")
SERVERS = [(), ("MOVE",), ("UIDPLUS",), ("MOVE", "UIDPLUS", "CONDSTORE", "IDLE")]
each_server = pytest.mark.parametrize("scene", SERVERS, indirect=True, ids=lambda without: "-".join(without) or "all")


class Scene:
    """One unread message to move to and fro, beside another, and one that another program has marked as deleted."""

    def __init__(self, mailwren, account, proxy, home):
        self.mailwren, self.account, self.proxy, self.home = mailwren, account, proxy, home
        self.raw = account.put("INBOX", letter("wanted"), "R")
        for folder in ("INBOX", "Art"):
            account.put(folder, letter("bystander"))
            account.put(folder, letter("marked"), "T")
        mailwren("add", *account.address(proxy.port))
        mailwren("sync")
        self.message, self.expected = int(mailwren.find("wanted")["id"]), account.state()
        [self.stored] = accounts.every(home.db)
        self.folders = {folder.name: folder for folder in folders.of_account(home.db, self.stored.id).values()}

    def move(self, origin, target, source=None):
        plan = [PlannedMove(self.message, self.folders[origin], self.folders[target], Placer.OWNER)]
        return execute(self.home, "move", plan, source=source)

    def settled(self, source=None):
        """The folders of the message after a sync, with everything else as it was."""
        sync_account(self.home, self.stored, 0, source)
        state = self.account.state()
        ours = Counter({one: number for one, number in state.items() if one[1] == self.raw})
        assert state - ours == Counter({one: n for one, n in self.expected.items() if one[1] != self.raw})
        assert {flags for _, _, flags in ours} <= {"R", "RT"}
        assert not journal.begun(self.home.db, self.stored.id) and not self.proxy.sent("^CLOSE|^EXPUNGE")
        return sorted(folder for folder, _, flags in ours.elements() if flags == "R")


@pytest.fixture
def scene(request, mailwren, dovecots):
    dovecot = dovecots(*getattr(request, "param", ()))
    with ExitStack() as stack:
        account, proxy = stack.enter_context(closing(dovecot.account())), stack.enter_context(Proxy(dovecot.port))
        yield Scene(mailwren, account, proxy, stack.enter_context(Home(mailwren.home)))


@each_server
@pytest.mark.parametrize("fault", [Fault.CUT_BEFORE, Fault.CUT_AFTER])
def test_a_cut_at_every_command_of_a_move(scene, fault):
    here, there, moves = "INBOX", "Art", 0
    with closing(scene.account.source(scene.proxy.port)) as source:
        source.check()
        for point in count():
            scene.proxy.once("", fault, skip=point)
            outcome = None
            with suppress(SourceUnavailableError):
                outcome = scene.move(here, there, source)
            scene.proxy.meddle = lambda command: None
            [folder] = scene.settled(source)
            if folder == there:
                here, there, moves = there, here, moves + 1
            assert sum(run.moves for run in journal.runs(scene.home.db, None)) == moves
            if outcome:
                break
    assert point >= 6 and outcome.moved


@pytest.mark.parametrize("scene", SERVERS[1::2], indirect=True)
def test_a_cut_at_every_command_of_the_recovery(scene):
    scene.proxy.once("^UID COPY", Fault.CUT_AFTER)
    with closing(scene.account.source(scene.proxy.port)) as source:
        with pytest.raises(SourceUnavailableError):
            scene.move("INBOX", "Art", source)
        for point in count():
            if not journal.begun(scene.home.db, scene.stored.id):
                break
            scene.proxy.once("", Fault.CUT_AFTER, skip=point)
            with pytest.raises(SourceUnavailableError):
                sync_account(scene.home, scene.stored, 0, source)
    scene.proxy.meddle = lambda command: None
    assert scene.settled() == ["Art"] and len(scene.proxy.sent("^UID COPY")) == 1


@each_server
@pytest.mark.parametrize("fault", [Fault.CUT_BEFORE, Fault.CUT_AFTER])
def test_renumbering_both_folders_after_a_cut_even_among_identical_copies(scene, fault):
    scene.account.put("INBOX", scene.raw, "R")
    scene.mailwren("sync")
    scene.proxy.once("^UID (COPY|MOVE)", fault)
    with pytest.raises(SourceUnavailableError):
        scene.move("INBOX", "Art")
    for folder in ("INBOX", "Art"):
        scene.account.renumber(folder)
    assert scene.settled() == (["INBOX", "INBOX"] if fault is Fault.CUT_BEFORE else ["Art", "INBOX"])


@each_server
@pytest.mark.parametrize("folder", ["INBOX", "Art"])
def test_renumbering_just_before_the_write(scene, folder):
    def renumber(command):
        if command.startswith("SELECT"):
            scene.proxy.meddle = lambda command: None
            scene.account.renumber(folder)

    scene.proxy.meddle = renumber
    with suppress(SourceUnavailableError):  # a server may hang up on those who have the folder open
        scene.move("INBOX", "Art")
    assert folder == "Art" or not scene.proxy.sent("^UID (MOVE|COPY|STORE)")
    if scene.settled() == ["INBOX"]:
        assert scene.move("INBOX", "Art").moved
    assert scene.settled() == ["Art"]


def test_the_uidvalidity_that_select_gives_is_checked(scene):
    def renumber(line):
        return line.replace(b"[UIDVALIDITY ", b"[UIDVALIDITY 1") if scene.proxy.sent("^SELECT") else line

    scene.proxy.rewrite = renumber
    assert "renumbered" in scene.move("INBOX", "Art").problems[0] and not scene.proxy.sent("^UID MOVE")


@pytest.mark.parametrize("scene", [("MOVE",)], indirect=True)
@pytest.mark.parametrize("lasting", [False, True])
def test_a_refusal_to_remove_the_original_is_tried_once_more_and_stops_no_sync(scene, lasting):
    refusals = ["NO Not now"] * (2 if lasting else 1)
    scene.proxy.meddle = lambda command: refusals.pop() if refusals and command.startswith("UID STORE") else None
    with pytest.raises(SourceUnavailableError, match="broke off"):
        scene.move("INBOX", "Art")
    assert scene.settled() == (["Art", "INBOX"] if lasting else ["Art"])


@pytest.mark.parametrize("fault", [Fault.CUT_BEFORE, Fault.CUT_AFTER])
def test_a_target_that_does_not_open_after_a_cut_stops_no_sync(scene, fault):
    scene.proxy.once("^UID MOVE", fault)
    with pytest.raises(SourceUnavailableError):
        scene.move("INBOX", "Art")
    scene.proxy.meddle = lambda command: "NO Damaged" if re.match('(SELECT|EXAMINE) "?Art', command) else None
    scene.account.put("INBOX", later := letter("later"))
    scene.expected[("INBOX", later, "")] += 1
    report = sync_account(scene.home, scene.stored, 0)
    assert report.new == 1 and bool(report.notes) == (fault is Fault.CUT_BEFORE)
    scene.proxy.meddle = lambda command: None
    assert scene.settled() == ["Art" if fault is Fault.CUT_AFTER else "INBOX"]
    scene.mailwren("undo")
    assert scene.settled() == ["INBOX"]


@pytest.mark.parametrize("scene", [("MOVE",)], indirect=True)
@pytest.mark.parametrize("command", [("sync",), ("file",), ("watch", "--once")])
def test_an_original_that_the_server_kept_is_named_and_not_doubled_by_undo(scene, command):
    scene.proxy.meddle = lambda command: "NO Not now" if command.startswith("UID STORE") else None
    assert "broke off" in scene.mailwren.refuses("move", scene.message, "Art")
    told = scene.mailwren.attempt(*command)
    scene.proxy.meddle = lambda command: None
    assert "original is still" in str(scene.mailwren.json("undo")["left_alone"])
    assert scene.settled() == ["Art", "INBOX"]
    assert "may have kept it" in told.out + told.err
    assert f"Message {scene.message} is still in INBOX" in scene.mailwren("doctor")
    assert "nothing to undo" in scene.mailwren("undo")


@pytest.mark.parametrize("scene", SERVERS[1::2], indirect=True)
def test_renumbering_between_the_copy_and_the_flag(scene):
    def renumber(command):
        if command.startswith("SELECT") and scene.proxy.sent("^UID COPY"):
            scene.proxy.meddle = lambda command: None
            scene.account.renumber("INBOX")

    scene.proxy.meddle = renumber
    with suppress(SourceUnavailableError):
        scene.move("INBOX", "Art")
    assert scene.settled() == ["Art"]


@each_server
def test_a_full_account_keeps_the_original(scene):
    scene.proxy.once("^UID (COPY|MOVE)", "NO [OVERQUOTA] Quota exceeded")
    assert "Quota exceeded" in scene.mailwren.refuses("move", scene.message, "Art")
    assert scene.settled() == ["INBOX"]


@pytest.mark.parametrize("scene", [("MOVE",)], indirect=True)
def test_nothing_is_copied_out_of_a_folder_that_cannot_be_changed(scene):
    scene.proxy.rewrite = lambda line: re.sub(rb"PERMANENTFLAGS \(.*\)", b"PERMANENTFLAGS (\\\\Seen)", line)
    assert "lets nothing be taken out" in scene.mailwren.refuses("move", scene.message, "Art")
    assert scene.settled() == ["INBOX"]


@pytest.mark.parametrize("scene", SERVERS[3:], indirect=True)
def test_it_says_when_originals_stay_behind(scene):
    result = scene.mailwren.attempt("move", scene.message, "Art")
    assert result.code == 0 and "marked as deleted" in result.out + result.err
    assert scene.account.state()["INBOX", scene.raw, "RT"] == 1


def test_keeping_the_origin_makes_a_copy_where_there_are_no_labels(scene):
    plan = [PlannedMove(scene.message, scene.folders["INBOX"], scene.folders["Art"], Placer.OWNER, keep=True)]
    assert execute(scene.home, "move", plan).moved
    assert scene.settled() == ["Art", "INBOX"]


def test_a_run_that_was_cut_teaches_nothing_and_is_undone_whole(mailwren, linked, proxy):
    for topic in ("Travel", "Bills", "Choir"):
        linked.put("INBOX", about(topic, note=f"new{topic}"))
    before = linked.state()
    mailwren("sync")
    proxy.once("^UID MOVE", Fault.CUT_AFTER, skip=1)
    assert "Nothing was lost" in mailwren.refuses(*FILE)
    assert mailwren.json("sync")["accounts"][0]["lessons"] == 0 and mailwren.sizes()["INBOX"] == 1
    mailwren("undo")
    assert linked.state() == before


@pytest.mark.parametrize("side", ["near", "far"])
def test_mail_filed_on_either_side_of_mbsync_arrives_once_and_stays_ours(mailwren, account, mbsync, tmp_path, side):
    raw = account.put("INBOX", about("Travel", note="guess"))
    settings, near = account.mbsync_settings(tmp_path / "near"), Mailbox(tmp_path / "near")

    def in_step():
        """Where the message is, alike on both sides."""
        done = subprocess.run([mbsync, "--all", "--config", settings], capture_output=True, text=True)
        assert done.returncode == 0 and not re.search("error|duplicate", done.stdout + done.stderr, re.IGNORECASE)
        far = [(folder, flags) for folder, found, flags in account.state().elements() if b"guess" in found]
        assert far == [(near.folder_of(path), "") for path in near.files() if b"guess" in path.read_bytes()]
        mailwren("sync")
        return [folder for folder, _ in far]

    mailwren("add", *account.address(), "--name", "far")
    assert in_step() == account.where(raw)
    mailwren.read(near)
    short_id = mailwren.find("guess")["id"]
    mailwren(*FILE, "--account", side)
    assert "may follow here" in mailwren.json(*FILE)["left_alone"][0]["note"]
    assert in_step() == ["Travel"] and mailwren.taught(short_id) == set()
    mailwren("confirm")
    mailwren("sync")
    with Home(mailwren.home) as home:
        assert all(lessons.standing(home.db, one.id, [int(short_id)]) for one in accounts.every(home.db))
    mailwren("undo")
    assert in_step() == ["INBOX"] and mailwren.taught(short_id) == set()
