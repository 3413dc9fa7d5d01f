import json
import os
import sqlite3
import sys
import urllib.request
import zipfile
from contextlib import closing

import pytest
from support import Mailbox, Mailwren, about, letter, user_data

from mailwren.assistant.home import Home
from mailwren.assistant.restore import restore
from mailwren.store import tables
from mailwren.store.database import open_database


@pytest.fixture
def mailbox(tmp_path):
    return Mailbox(tmp_path / "Mail").fill(1)


@pytest.fixture
def saved(mailwren, mailbox, tmp_path):
    mailbox.put("INBOX", about("Travel", note="newest"))
    mailwren.read(mailbox)
    mailwren("backup", tmp_path / "b.zip")
    return tmp_path / "b.zip"


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.parent.name != "locks"}


def altered(path, changes):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(path.with_name("altered.zip"), "w") as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | changes).items():
            new.writestr(name, content)
    return path.with_name("altered.zip")


def test_every_table_is_classed_once(tmp_path):
    with closing(open_database(tmp_path / "store")) as db:
        names = db.column("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'words_*'")
    classed = [*tables.USER_DATA, *tables.MAIL, *tables.CACHES, *tables.RENEWED_CACHES]
    assert sorted(classed) == sorted(set(names) - {"sqlite_sequence"}), "name each table in store/tables.py"


def test_a_backup_made_beside_a_writer_brings_everything_to_another_machine(mailwren, mailbox, saved, tmp_path):
    mailbox.fill(10)  # enough for a snapshot
    mailwren("sync")
    mailwren("rules", "add", "from example.org -> Travel")
    mailwren("move", mailwren.find("newest")["id"], "Travel")
    for name in ("notes/größe.txt", "forms/thanks.txt", "another/store.sqlite3"):
        (mailwren.home / name).parent.mkdir()
        (mailwren.home / name).write_text("mine")
    (mailwren.home / "notes/größe.txt").chmod(0o755)
    (mailwren.home / "web.json").write_text("secret")
    with Home(mailwren.home) as home, home.watcher_lock(), home.db.writing():
        home.db.run("INSERT INTO saved_searches VALUES ('half', 'written')")
        (mailwren.home / "mailwren-backup-earlier.zip").touch()
        made = mailwren.json("backup", saved, "--overwrite")
        home.db.rollback()
    assert os.name != "posix" or os.stat(made["path"]).st_mode & 0o077 == 0
    assert len(made["files"]) == 4

    data, config = tmp_path / "data", tmp_path / "config"
    assert restore(saved, data, config / "settings.toml", lambda *_: None).kept is None
    for name in made["files"]:
        assert ((data if "forms" in name else config) / name).read_bytes() == (mailwren.home / name).read_bytes()
    assert os.name != "posix" or [os.access(one, os.X_OK) for one in sorted(config.rglob("*.txt"))] == [True, False]
    assert not (data / "web.json").exists()
    assert os.listdir(data / "models") == os.listdir(mailwren.home / "models")
    kept = tables.USER_DATA - {"accounts", "folders"}
    assert user_data(data, kept) == user_data(mailwren.home, kept)
    Mailwren(data)("undo")
    assert len(list((mailbox.root / "INBOX").rglob("*.test*"))) == 1


def test_nothing_is_overwritten_unasked_or_while_in_use_and_what_is_replaced_is_kept(mailwren, mailbox, saved):
    folder = saved.with_name("Backups")
    assert mailwren.json("backup", folder)["path"].startswith(str(folder / "mailwren-"))
    assert "exists already" in mailwren.refuses("backup", saved)
    assert "not a backup" in mailwren.refuses("backup", mailwren.home / "store.sqlite3", "--overwrite")
    with zipfile.ZipFile(saved.with_name("letter.docx"), "w") as document:
        document.writestr("text", "mine")
    assert "not a backup" in mailwren.refuses("backup", document.filename, "--overwrite")
    mailwren("rules", "add", "from example.org -> Travel")
    mailwren("move", mailwren.find("newest")["id"], "Travel")
    before = files_of(mailwren.home)
    assert "--replace" in mailwren.refuses("restore", saved)
    assert "is sound" in mailwren("restore", saved, "--check")
    with Home(mailwren.home) as home:
        assert "using the store" in mailwren.refuses("restore", saved, "--replace")
        with home.watcher_lock():
            assert "watch" in mailwren.refuses("rebuild")
    assert files_of(mailwren.home) == before

    kept = Mailwren(mailwren.json("restore", saved, "--replace")["kept"])
    assert (len(kept.json("log")), mailwren.json("log")) == (1, [])
    assert ["example.org -> Travel" in (one.home / "rules.txt").read_text() for one in (kept, mailwren)] == [1, 0]
    assert "before a restore" in mailwren.attempt("remove", "Mail").err


def test_a_restore_brings_nothing_that_would_move_mail(mailwren, mailbox, saved):
    mailwren("rules", "add", "from example.org -> Travel")
    mailwren("move", mailwren.find("newest")["id"], "Travel")
    mailwren("auto", "on", "--no-digest")
    with Home(mailwren.home) as home:
        home.db.run("UPDATE steps SET state = 'begun'")
        home.db.run("INSERT INTO plans VALUES (1, 'null')")
    mailwren("backup", saved, "--overwrite")
    mailbox.put("INBOX", letter("Put back since", sender="bo@example.org", day=21))
    before = mailbox.state()
    assert mailwren.json("restore", saved, "--replace")["was_automatic"] == ["Mail"]
    assert user_data(mailwren.home, ["steps", "plans"]) == {"steps": [], "plans": []}
    mailwren("watch", "--once")
    mailwren("auto", "on", "--no-digest")
    mailwren("watch", "--once")
    assert mailbox.state() == before


def test_an_unsound_file_changes_nothing_and_a_sound_one_mends_a_damaged_home(mailwren, saved, tmp_path):
    before, whole = files_of(mailwren.home), saved.read_bytes()
    middle = len(whole) // 2
    for content in (b"", whole[:middle], whole[:middle] + b"\xa5" * 200 + whole[middle + 200 :]):
        (tmp_path / "bad.zip").write_bytes(content)
        assert "damaged" in mailwren.refuses("restore", tmp_path / "bad.zip", "--replace")
    for name in ("store.sqlite3", "settings/../../out", "settings/store.sqlite3", "mailwren-backup.json"):
        assert "damaged" in mailwren.refuses("restore", altered(saved, {name: b"rubbish " * 99}), "--replace")
    assert "missing.zip" in mailwren.refuses("restore", tmp_path / "missing.zip")
    assert files_of(mailwren.home) == before

    (mailwren.home / "store.sqlite3").write_bytes(b"rubbish " * 999)
    (mailwren.home / "settings.toml").write_text("rows = = 3")
    kept = mailwren.home / mailwren.json("restore", saved, "--replace")["kept"]
    assert (kept / "store.sqlite3").read_bytes() == b"rubbish " * 999
    assert mailwren.find("newest")


def test_restore_and_rebuild_delete_only_what_is_mailwrens(mailwren, saved):
    store, mine = mailwren.home / "store.sqlite3", mailwren.home / "models" / "boat.stl"
    aside = store.rename(store.with_suffix(".sqlite3.old"))
    mailwren("restore", saved)
    mine.parent.mkdir(exist_ok=True)
    mine.touch()
    with closing(open_database(store)) as db:
        db.run("DELETE FROM words_data WHERE id > 10")
    assert "mailwren rebuild" in mailwren.refuses("search", "newest")
    mailwren("rebuild")
    assert aside.exists() and mine.exists() and mailwren.find("newest")


def test_what_a_killed_backup_left_goes_with_a_later_one(mailwren, saved):
    old, busy = (saved.with_name(f".mailwren-scratch-{name}") for name in ("old", "busy"))
    for folder in (old, busy):
        folder.mkdir()
    os.utime(old, (0, 0))
    mailwren("backup", saved, "--overwrite")
    assert (old.exists(), busy.exists()) == (False, True)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_that_a_backup_cannot_hold_is_named(mailwren, saved):
    (mailwren.home / os.fsdecode(b"caf\xe9.txt")).touch()
    assert "caf\ufffd.txt" in mailwren.refuses("backup", saved, "--overwrite")


def test_what_a_newer_release_made_is_refused_unharmed(mailwren, saved, tmp_path):
    store = mailwren.home / "store.sqlite3"
    with closing(sqlite3.connect(store)) as db:
        db.execute("PRAGMA user_version = 9999")
    before = files_of(mailwren.home)
    paths = [["status"], ["sync"], ["doctor"], ["watch"], ["serve"], ["mcp"], ["rebuild"], ["remove", "Mail"]]
    for arguments in [*paths, ["backup", tmp_path], ["restore", saved, "--replace"]]:
        assert "newer mailwren" in mailwren.refuses(*arguments)
    assert files_of(mailwren.home) == before
    fresh = Mailwren(tmp_path / "fresh")
    for change in ({"store.sqlite3": store.read_bytes()}, {"mailwren-backup.json": json.dumps({"format": 2})}):
        assert "altered.zip was made by a newer" in fresh.refuses("restore", altered(saved, change))
    assert not files_of(fresh.home)


def test_the_web_app_offers_the_same_file(saved, serve, tmp_path):
    served = serve()
    assert 'href="/api/backup"' in served.ask("/settings").text
    request = urllib.request.Request(
        f"{served.origin}/api/backup", headers={"Authorization": f"Bearer {served.secret}"}
    )
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
        (tmp_path / "web.zip").write_bytes(answer.read())
    assert Mailwren(tmp_path / "fresh").json("restore", tmp_path / "web.zip")["accounts"] == ["Mail"]
