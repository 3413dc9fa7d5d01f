import shutil
import time
from functools import partial
from multiprocessing import active_children
from pathlib import Path

import pytest
from support import OWNER, Mailbox, about, letter

from mailwren.assistant import preparing, workers


def stored_bytes(mailwren):
    return b"".join(path.read_bytes() for path in mailwren.home.rglob("*") if path.is_file())


def test_counts_reconcile_and_each_file_set_aside_is_named(mailwren, tmp_path):
    box = Mailbox(tmp_path / "Mail")
    box.put("INBOX", raw := letter("twice"))
    box.put("Trash", b"Status: RO\n" + raw.replace(b"\n", b"\r\n"), "S")
    box.put("INBOX", raw.replace(b"Some words", b"Other words"))
    box.put("INBOX", b"", name="hollow")
    mailwren("add", box.root)
    assert "hollow: empty" in mailwren("sync")
    status = mailwren.json("status")
    assert [status[key] for key in ("files", "messages", "copies", "set_aside")] == [4, 2, 1, 1]
    assert "hollow: empty" in mailwren("doctor")
    assert "nothing new" in mailwren("sync")


def test_sync_changes_nothing_in_the_mailbox(mailwren, mailbox):
    mailbox.put("INBOX", about("Travel"))
    before = mailbox.state()
    mailwren.read(mailbox)
    for command in (["inbox"], ["replay"], ["file"], ["show", "1"], ["why", "1"], ["doctor"]):
        mailwren(*command)
    assert mailbox.state() == before


def test_worker_processes_give_the_same_suggestions(mailwren, mailbox, tmp_path, monkeypatch):
    mailbox.put("INBOX", about("Travel", note="next"))
    mailwren.read(mailbox)
    monkeypatch.setattr(workers, "_WORTH_A_PROCESS", 1)
    other = type(mailwren)(tmp_path / "other")
    other.home.mkdir()
    (other.home / "settings.toml").write_text("workers = 1")
    other.read(mailbox)
    assert any(other.home.glob("priority-*/*")), "the priorities were learned beside the filer"
    assert other.json("inbox") == mailwren.json("inbox")


def test_a_file_that_is_renamed_between_listing_and_reading_is_still_read(mailwren, tmp_path, monkeypatch):
    box = Mailbox(tmp_path / "Mail")
    box.put("INBOX", letter("opened meanwhile"))
    read = preparing.read_message_file

    def too_late(path):
        name = Path(path).name.partition(":")[0]
        Path(path).rename(Path(path).parents[1] / "cur" / f"{name}:2,FS")
        return read(path)

    monkeypatch.setattr(preparing, "read_message_file", too_late)
    mailwren.read(box)
    assert [row["subject"] for row in mailwren.json("search", "is:flagged")] == ["opened meanwhile"]


def test_an_interruption_does_not_wait_for_chores():
    before = set(active_children())
    with pytest.raises(KeyboardInterrupt), workers.Workers(1).alongside([partial(time.sleep, 600)]):
        raise KeyboardInterrupt
    assert set(active_children()) <= before


def test_without_learning_it_indexes_and_catches_up_later(mailwren, mailbox):
    mailbox.put("INBOX", about("Choir", note="next"))
    mailwren("add", mailbox.root)
    mailwren("sync", "--no-learn")
    assert not (mailwren.home / "models").exists()
    assert next(iter(mailwren.suggested("next"))) == "Choir"


def test_the_owners_move_is_learned_and_the_old_lesson_taken_back(mailwren, mailbox):
    mailbox.put("Bills", raw := letter("Allotment rent", "Plot nine, shed and water.", "club@garden.example"), "S")
    mailbox.put("INBOX", letter("Allotment news", "Plot nine, shed and compost.", "club@garden.example", 21))
    mailwren.read(mailbox)
    assert next(iter(mailwren.suggested("news"))) == "Bills"
    mailbox.move(raw, "Garden")
    mailwren("sync")
    assert mailwren.taught(mailwren.find("rent")["id"]) == {"Garden"}
    assert next(iter(mailwren.suggested("news"))) == "Garden"


def test_a_renamed_folder_keeps_its_lessons_settings_and_runs(mailwren, mailbox):
    mailbox.put("INBOX", about("Travel", note="next"))
    mailbox.put("INBOX", moved := letter("byhand"))
    mailwren.read(mailbox)
    mailwren("move", mailwren.find("byhand")["id"], "Travel")
    mailwren("folders", "set", "Travel", "--manual-only")
    (mailbox.root / "Travel").rename(mailbox.root / "Trips")
    [report] = mailwren.json("sync")["accounts"]
    assert (report["renamed"], report["lessons"]) == ([["Travel", "Trips"]], 0)
    assert next(iter(mailwren.suggested("next"))) == "Trips"
    assert {row["name"]: row["mode"] for row in mailwren.json("folders")}["Trips"] == "manual-only"
    mailwren("undo")
    assert mailbox.where(moved) == ["INBOX"]


def test_what_was_learned_follows_a_merge_and_a_gone_folder_is_never_suggested(mailwren, mailbox):
    mailbox.put("INBOX", about("Travel", note="trip"))
    mailbox.put("INBOX", about("Choir", note="song"))
    mailwren.read(mailbox)
    for path in (mailbox.root / "Travel" / "cur").iterdir():
        path.rename(mailbox.root / "Bills" / "cur" / path.name)
    shutil.rmtree(mailbox.root / "Travel")
    shutil.rmtree(mailbox.root / "Choir")
    mailwren("sync")
    assert mailwren.suggested("trip")["Bills"] > 0.5
    assert set(mailwren.suggested("song")) == {"Bills"}


def test_an_empty_new_folder_is_suggested_by_its_name(mailwren, mailbox):
    mailbox.put("INBOX", letter("Hearing in matter 2024-0173", day=20))
    mailwren.read(mailbox)
    mailwren("inbox")
    mailbox.make("Clients/2024-0173")
    mailwren("sync")
    assert "Clients/2024-0173" in mailwren.suggested("Hearing")


def test_deleted_mail_leaves_the_store_and_the_index_but_keeps_its_lesson(mailwren, mailbox):
    path = mailbox.put("Bills", letter("Private", "The password is zanzibarquokka."), "S")
    mailwren.read(mailbox)
    number = mailwren.find("zanzibarquokka")["id"]
    assert b"zanzibarquokka" in stored_bytes(mailwren)
    path.unlink()
    mailwren("sync")
    assert mailwren.json("search", "zanzibarquokka") == []
    assert b"anzibarquokka" not in stored_bytes(mailwren)
    assert mailwren.taught(number) == {"Bills"}


def test_removing_an_account_forgets_its_text_and_leaves_its_mail(mailwren, mailbox, tmp_path):
    other = Mailbox(tmp_path / "Other")
    other.put("INBOX", shared := letter("shared"))
    mailbox.put("INBOX", shared)
    mailwren.read(mailbox, other)
    before = mailbox.state()
    mailwren("remove", "Mail")
    assert mailbox.state() == before
    assert mailwren.json("status")["messages"] == 1
    assert mailwren.find("shared")["locations"] == [{"account": "Other", "folder": "INBOX"}]
    assert b"antata" not in stored_bytes(mailwren)


def test_an_ignored_folder_is_never_read_even_under_a_new_name(mailwren, mailbox, monkeypatch):
    mailbox.put("Private/Doctor", letter("diagnosis"), "S")
    mailwren("add", mailbox.root)
    mailwren("folders", "set", "Private/Doctor", "--ignored")
    opened, read = [], preparing.read_message_file
    monkeypatch.setattr(preparing, "read_message_file", lambda path: opened.append(path) or read(path))
    mailwren("sync")
    (mailbox.root / "Private").rename(mailbox.root / "Personal")
    mailbox.put("Personal/Doctor/Bills", letter("diagnosis"), "S")
    mailwren("sync")
    assert opened
    assert not any("Doctor" in path for path in opened)


def test_ignoring_a_folder_forgets_it_until_it_is_normal_again(mailwren, mailbox):
    mailbox.put("INBOX", about("Choir", note="next"))
    mailwren.read(mailbox)
    mailwren("folders", "set", "choir", "--ignored")
    assert len(mailwren.json("search", "cantata")) == 1
    assert "Choir" not in mailwren.suggested("next")
    mailwren("folders", "set", "choir", "--normal")
    mailwren("sync")
    assert next(iter(mailwren.suggested("next"))) == "Choir"


@pytest.mark.parametrize("left", ["nothing", "the mount point", "empty folders"])
def test_a_disk_that_is_not_mounted_stops_the_sync_and_loses_nothing(mailwren, mailbox, tmp_path, left):
    mailwren.read(mailbox)
    mailbox.root.rename(tmp_path / "away")
    if left == "the mount point":
        mailbox.root.mkdir()
    if left == "empty folders":
        mailbox.make("INBOX", "Travel")
    assert "mount" in mailwren.refuses("sync").lower()
    assert mailwren.json("status")["messages"] == 36
    shutil.rmtree(mailbox.root, ignore_errors=True)
    (tmp_path / "away").rename(mailbox.root)
    assert "nothing new" in mailwren("sync")


@pytest.mark.parametrize(
    ("folder", "flags", "day", "sender", "taught"),
    [
        ("Trash", "", 99, "ada@example.net", {None}),
        ("Archive", "S", 99, "ada@example.net", {None}),
        ("Archives/2021", "S", 99, "ada@example.net", {None}),
        ("INBOX", "S", 60, "ada@example.net", {None}),
        ("INBOX", "S", 80, "ada@example.net", set()),
        ("INBOX", "", 60, "ada@example.net", set()),
        ("Junk", "S", 99, "ada@example.net", set()),
        ("Trash", "S", 99, OWNER, set()),
        ("Bills", "S", 99, OWNER, {"Bills"}),
    ],
)
def test_what_teaches_no_folder(mailwren, mailbox, folder, flags, day, sender, taught):
    mailbox.put("Sent", letter(sender=OWNER, day=100), "S")
    mailbox.put(folder, letter("probe", sender=sender, day=day), flags)
    mailwren.read(mailbox)
    assert mailwren.taught(mailwren.find("probe")["id"]) == taught


def test_read_mail_comes_to_count_as_never_filed_as_newer_mail_arrives(mailwren, mailbox):
    mailbox.put("INBOX", letter("probe", day=20), "S")
    mailwren.read(mailbox)
    assert mailwren.taught(mailwren.find("probe")["id"]) == set()
    mailbox.put("INBOX", letter(day=51))
    mailwren("sync")
    assert mailwren.taught(mailwren.find("probe")["id"]) == {None}


def test_trashing_filed_mail_takes_no_lesson_back(mailwren, mailbox):
    mailbox.put("Bills", raw := letter("probe"), "S")
    mailwren.read(mailbox)
    mailbox.move(raw, "Trash")
    mailwren("sync")
    assert mailwren.taught(mailwren.find("probe")["id"]) == {"Bills"}


def test_its_own_move_teaches_only_a_week_after_the_owner_opened_it(mailwren, mailbox, monkeypatch):
    mailbox.put("INBOX", opened := about("Travel", note="opened"))
    mailbox.put("INBOX", about("Travel", note="untouched"))
    mailwren.read(mailbox)
    mailwren("file", "--apply", "--min-probability", "0.5")
    mailbox.flag(opened, "S")
    now = time.time()
    for days, taught in ((0, set()), (6, set()), (8, {"Travel"})):
        monkeypatch.setattr(time, "time", lambda days=days: now + days * 86_400)
        mailwren("sync")
        assert mailwren.taught(mailwren.find("opened")["id"]) == taught
    assert mailwren.taught(mailwren.find("untouched")["id"]) == set()
    assert "Confirmed 1 move" in mailwren("confirm")
    assert mailwren.taught(mailwren.find("untouched")["id"]) == {"Travel"}


def test_the_owners_addresses_are_inferred_and_can_be_edited(mailwren, mailbox):
    mailbox.put("Sent", letter(sender=OWNER), "S")
    mailbox.put("INBOX", letter(headers="Delivered-To: alias@example.org\n"))
    mailbox.put("INBOX", letter(headers="Delivered-To: all@lists.example\nList-Id: <everyone.lists.example>\n"))
    mailwren.read(mailbox)
    assert {row["address"] for row in mailwren.json("me")} == {OWNER, "alias@example.org"}
    mailwren("me", "add", "Old Me <OLD@example.org>")
    mailwren("me", "remove", "alias@example.org")
    mailbox.put("INBOX", letter(headers="Delivered-To: alias@example.org\n"))
    mailwren("sync")
    assert {row["address"] for row in mailwren.json("me")} == {OWNER, "old@example.org"}


def test_a_role_that_the_owner_sets_changes_what_is_learned(mailwren, mailbox):
    mailbox.put("Gesendete Elemente", letter(sender=OWNER), "S")
    mailbox.put("Stuff", letter("probe"), "S")
    mailwren.read(mailbox)
    mailwren("folders", "set", "Stuff", "--role", "Archive")
    roles = {row["name"]: row["role"] for row in mailwren.json("folders")}
    assert (roles["Gesendete Elemente"], roles["Stuff"], roles["Bills"]) == ("sent", "archive", "topic")
    assert mailwren.taught(mailwren.find("probe")["id"]) == {None}
