import io
import json
import sys

import pytest
from live import bulk
from support import Mailbox, about, letter


@pytest.fixture
def classify(mailwren, mailbox, monkeypatch):
    (mailbox.root / "Life").mkdir()
    (mailbox.root / "Choir").rename(mailbox.root / "Life" / "Choir")
    mailwren.read(mailbox)

    def classify(raw, *options):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(raw)))
        result = mailwren.attempt("classify", *options)
        return result.code, result.out.strip()

    return classify


def test_it_prints_the_folder_in_the_form_that_is_asked_for(classify, mailbox):
    raw = b"From ines@choir.example Mon Mar  1 09:00:00 2021\r\n" + about("Choir").replace(b"\n", b"\r\n")
    assert classify(raw) == (0, "Life/Choir")
    assert classify(raw, "--separator", ".") == (0, "Life.Choir")
    assert classify(raw, "--path") == (0, f"{mailbox.root / 'Life' / 'Choir'}/")
    assert json.loads(classify(raw, "--json")[1])["suggestions"][0]["reasons"]


def test_doubt_and_every_failure_print_no_folder(classify, mailwren, tmp_path):
    assert classify(letter("Kayak", "For sale.", "kim@boats.example", 20)) == (3, "")
    assert classify(b"") == (1, "")
    mailwren("folders", "set", "Bills", "--manual-only")
    assert classify(about("Bills")) == (3, "")
    mailwren("add", Mailbox(tmp_path / "Other").root)
    assert classify(about("Travel")) == (1, "")
    assert classify(about("Travel"), "--account", "mail") == (0, "Travel")
    (mailwren.home / "store.sqlite3").write_bytes(b"rubbish" * 999)
    assert classify(about("Travel"), "--account", "mail") == (1, "")


def test_a_delivery_by_its_advice_teaches_nothing_until_the_owner_moves_it(classify, mailwren, mailbox):
    raw = about("Travel", note="Oslo")
    classify(raw)
    mailbox.put("Travel", b"Delivered-To: robin@example.org\n" + raw)
    assert "Oslo" not in mailwren("digest")
    mailwren("sync")
    assert mailwren.taught(mailwren.find("Oslo")["id"]) == set()
    mailwren("move", mailwren.find("Oslo")["id"], "Travel")
    assert "1 filed, 1 still unread" in mailwren("digest", "--peek")
    assert "Oslo" in mailwren("digest") and "Oslo" not in mailwren("digest")
    mailwren("move", mailwren.find("Oslo")["id"], "Bills")
    assert mailwren.taught(mailwren.find("Oslo")["id"]) == {"Bills"}


def test_asking_about_filed_mail_takes_no_lesson_back(classify, mailwren, mailbox):
    mailbox.put("Travel", raw := about("Travel", note="Oslo"))
    mailwren("sync")
    classify(raw)
    mailbox.flag(raw, "S")
    mailwren("sync")
    assert mailwren.taught(mailwren.find("Oslo")["id"]) == {"Travel"}


def test_earned_follows_the_rules_of_automatic_filing(classify, mailwren):
    assert classify(bulk("Travel"), "--earned") == (3, "")
    mailwren("auto", "on")
    assert classify(bulk("Travel"), "--earned") == (0, "Travel")
    assert classify(about("Travel"), "--earned") == (3, "")


def test_mail_that_it_left_for_the_inbox_is_still_filed_by_the_watcher(classify, mailwren, mailbox):
    mailwren("auto", "on")
    raw, other = bulk("Travel"), bulk("Bills")
    assert classify(raw, "--min-probability", "1") == (3, "")
    for one in (other, raw):
        mailbox.put("INBOX", one)
        mailwren("watch", "--once")
    assert mailbox.where(raw) == ["Travel"]


def test_apply_moves_it_as_a_run(classify, mailwren, mailbox):
    raw = about("Travel")
    assert classify(raw, "--apply") == (1, "")
    mailbox.put("INBOX", raw)
    assert classify(raw, "--apply") == (0, "Travel")
    assert mailbox.where(raw) == ["Travel"]
    mailwren("undo")
    assert mailbox.where(raw) == ["INBOX"]
