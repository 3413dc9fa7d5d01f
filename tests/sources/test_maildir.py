import os
import sys

import pytest
from support import INFO, Mailbox, about, letter

from mailwren.sources import files
from mailwren.sources.maildir import Maildir
from mailwren.sources.protocol import VANISHED, Fetched, FolderError, Move


def test_maildir_plus_plus_is_read_and_new_folders_follow_it(mailwren, tmp_path):
    box = Mailbox(tmp_path / "Maildir", ".", ".Sent", ".Projekte.B&APw-ro")
    box.put(".", raw := letter("loose"))
    box.put(".Projekte.B&APw-ro", letter(), "S")
    mailwren.read(box)
    assert mailwren.sizes() == {"INBOX": 1, "Sent": 0, "Projekte/Büro": 1}
    mailwren("move", mailwren.find("loose")["id"], "Reisen/Köln")
    assert box.where(raw) == [".Reisen.K&APY-ln"]
    assert "dot" in mailwren.refuses("move", mailwren.find("loose")["id"], "v1.2")


def test_new_folders_of_a_nested_maildir_are_nested(mailwren, mailbox):
    mailbox.put("INBOX", raw := letter("loose"))
    mailwren.read(mailbox)
    mailwren("move", mailwren.find("loose")["id"], "Reisen/Köln")
    assert mailbox.where(raw) == ["Reisen/Köln"]


@pytest.mark.parametrize(
    "name", ["../outside", "/tmp/elsewhere", "a/../../b", "Bills/cur", ".hidden", "a\\b", "NUL", ""]
)
def test_a_folder_name_cannot_leave_or_damage_the_maildir(mailwren, mailbox, name):
    mailbox.put("INBOX", letter("loose"))
    mailwren.read(mailbox)
    before = set(mailbox.root.rglob("*"))
    assert "cannot be the name" in mailwren.refuses("move", mailwren.find("loose")["id"], name, "--create")
    assert set(mailbox.root.rglob("*")) == before


@pytest.mark.parametrize("separator", ["!", ";"])
def test_other_flag_separators_are_read_and_kept(mailwren, mailbox, separator):
    (mailbox.root / "INBOX" / "cur" / f"1.a{separator}2,RS").write_bytes(raw := letter("loose"))
    mailwren.read(mailbox)
    assert not mailwren.find("loose")["unread"]
    mailwren("move", mailwren.find("loose")["id"], "Bills")
    assert mailbox.path_of(raw).name.endswith(f"{separator}2,RS")


def test_a_file_marked_as_trashed_is_no_location(mailwren, mailbox):
    mailbox.put("INBOX", raw := letter("moved"), "ST")
    mailbox.put("Bills", raw, "S")
    mailwren.read(mailbox)
    assert [place["folder"] for place in mailwren.find("moved")["locations"]] == ["Bills"]


def test_accounts_side_by_side_are_separate_and_mail_stays_in_its_own(mailwren, tmp_path):
    work = Mailbox(tmp_path / "Mail" / "work").fill()
    home = Mailbox(tmp_path / "Mail" / "home", ".", ".Garden")
    home.put(".", raw := about("Travel", note="stray"))
    mailwren.read(tmp_path / "Mail")
    assert {row["account"] for row in mailwren.json("sources")} == {"work", "home"}
    assert "Travel" not in mailwren.suggested("stray")
    before = work.state()
    mailwren("file", "--apply", "--min-probability", "0")
    assert "another account" in mailwren.refuses("move", mailwren.find("stray")["id"], "Travel")
    assert (work.state(), home.where(raw)) == (before, ["."])


def test_a_move_drops_the_uid_and_keeps_flags_time_and_new(mailwren, mailbox):
    for folder in ("INBOX", "Bills"):
        (mailbox.root / folder / ".uidvalidity").write_text("1\n9\n")
    path = mailbox.put("INBOX", raw := letter("synced"), name=f"1.a,U=7{INFO}")
    os.utime(path, (1_500_000_000, 1_500_000_000))
    mailwren.read(mailbox)
    for command, folder in ((("move", mailwren.find("synced")["id"], "Bills"), "Bills"), (("undo",), "INBOX")):
        mailwren(*command)
        moved = mailbox.path_of(raw)
        assert (mailbox.folder_of(moved), moved.parent.name, moved.stat().st_mtime) == (folder, "new", 1_500_000_000)
        assert ",U=" not in moved.name
        assert moved.name.endswith(INFO)


@pytest.mark.parametrize("target", ["Travel", "Brand new"])
def test_in_a_synchronised_tree_only_synced_folders_take_mail(mailwren, mailbox, target):
    mailbox.put("INBOX", letter("synced"), "S", name="1.a,U=7")
    mailwren.read(mailbox)
    before = set(mailbox.root.rglob("*"))
    assert "Make the folder on the server" in mailwren.refuses("move", mailwren.find("synced")["id"], target)
    assert set(mailbox.root.rglob("*")) == before


def test_a_file_renamed_after_the_listing_is_found_again_or_skipped(tmp_path):
    box = Mailbox(tmp_path)
    box.put("INBOX", opened := letter("opened"))
    deleted = box.put("INBOX", letter("deleted"))
    source = Maildir(tmp_path)
    entries = source.entries("INBOX", {}, None).entries
    box.flag(opened, "S")
    deleted.unlink()
    results = [result for _, result in source.fetch("INBOX", entries)]
    assert [result.raw for result in results if isinstance(result, Fetched)] == [opened]
    assert VANISHED in results


def test_a_move_never_overwrites(tmp_path):
    box = Mailbox(tmp_path)
    box.put("INBOX", letter(), "S")
    box.put("Trash", letter(), "S", name="taken")
    source, before = Maildir(tmp_path), box.state()
    [entry] = source.entries("INBOX", {}, None).entries
    with pytest.raises(FolderError):
        source.move(Move("INBOX", entry, "Trash", "taken", b""))
    assert box.state() == before


def test_an_unchanged_directory_is_not_listed_but_a_recent_one_is(mailwren, mailbox, monkeypatch):
    listed, entries = [], Maildir.entries
    monkeypatch.setattr(Maildir, "entries", lambda self, key, *rest: listed.append(key) or entries(self, key, *rest))
    monkeypatch.setattr(files, "_SETTLING_NS", 10**12)
    mailwren.read(mailbox)
    listed.clear()
    monkeypatch.setattr(files, "_SETTLING_NS", 0)
    mailwren("sync")
    assert "Travel" in listed
    listed.clear()
    mailbox.put("Bills", letter("later"))
    mailwren("sync")
    assert listed == ["Bills"]
    assert mailwren.find("later")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_that_is_not_unicode_is_read_and_restored(mailwren, mailbox):
    mailbox.put("INBOX", letter("latin"), "S", name=os.fsdecode(b"1.r\xe9seau"))
    before = mailbox.state()
    mailwren.read(mailbox)
    mailwren("move", mailwren.find("latin")["id"], "Bills")
    mailwren("undo")
    assert mailbox.state() == before


def test_dovecots_keywords_keep_their_meaning_through_a_move_and_its_undo(mailwren, mailbox):
    path = mailbox.put("INBOX", raw := letter("loose"), "Sac")
    (mailbox.root / "INBOX" / "dovecot-keywords").write_text("0 $label1\n1 Junk\n2 Later\n")
    (listed := mailbox.root / "Bills" / "dovecot-keywords").write_text("0 later\n1 Paid\n")
    mailwren.read(mailbox)
    mailwren("move", mailwren.find("loose")["id"], "Bills")
    assert mailbox.path_of(raw).name.endswith("Sac") and listed.read_text() == "0 later\n1 Paid\n2 $label1\n"
    mailwren("move", mailwren.find("loose")["id"], "Choir")
    assert mailbox.path_of(raw).name.endswith("Sab")
    mailwren("undo")
    mailwren("undo")
    assert mailbox.path_of(raw) == path
    (mailbox.root / "Travel" / "dovecot-keywords").write_text("".join(f"{n} tag{n}\n" for n in range(26)))
    assert "no letter left" in mailwren.refuses("move", mailwren.find("loose")["id"], "Travel")
    assert path.exists() and not list(mailbox.root.rglob("*.lock"))
