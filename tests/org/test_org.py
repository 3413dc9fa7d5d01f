import json
import shutil
import sys

import pytest
from support import OWNER, Mailbox, Mailwren, about, letter

from mailwren.assistant.org import fitting
from mailwren.filing.fitting import Episode
from mailwren.learning import scorer_training
from mailwren.sources.maildir import Maildir


@pytest.fixture
def people(tmp_path):
    return {name: Mailbox(tmp_path / "mail" / name) for name in ("ann", "bob")}


@pytest.fixture
def sync(mailwren, tmp_path):
    return lambda *more: mailwren.attempt("org", "sync", tmp_path / "mail", "--workers", 0, "--no-learn", *more)


def subjects(mailwren, *query):
    return sorted(row["subject"] for row in mailwren.json("org", "search", *query))


def test_a_message_in_two_mailboxes_is_found_once_and_scores_compare(mailwren, people, sync):
    shared = letter("Turbine lease", "The turbine lease ends in May.")
    people["ann"].put("INBOX", shared, "SF")
    people["bob"].put("Plants", shared)
    people["ann"].put("INBOX", letter("Lunch", "Many words about lunch. " * 30 + "Also a turbine."))
    people["bob"].put("INBOX", letter("Notes", "The turbine is loud."))
    before = [one.state() for one in people.values()]
    assert "2 of 2 mailboxes up to date: 4 new" in sync().out
    rows = mailwren.json("org", "search", "turbine")
    assert [row["subject"] for row in rows] == ["Turbine lease", "Notes", "Lunch"]
    assert rows[0]["locations"] == [{"account": "ann", "folder": "INBOX"}, {"account": "bob", "folder": "Plants"}]
    assert mailwren.json("org", "search", "turbine", "--mailbox", "BOB")[0]["score"] == rows[0]["score"]
    assert "The turbine is loud." in mailwren("org", "show", rows[1]["id"])
    assert subjects(mailwren, "folder:Plants") == ["Turbine lease"]
    assert "no folder" in mailwren.refuses("org", "search", "folder:Nowhere")
    assert "0 new" in sync().out
    assert [one.state() for one in people.values()] == before


def test_what_stays_out_is_never_fetched(mailwren, people, sync, monkeypatch):
    fetched, fetch = set(), Maildir.files
    monkeypatch.setattr(Maildir, "files", lambda self, key, some: fetched.add(key) or fetch(self, key, some))
    people["bob"].put("INBOX", letter("Bob's", "secret"))
    people["ann"].put("INBOX", letter("Open", "secret"))
    people["ann"].put("INBOX", letter("Half written", "secret"), "D")
    sync("--exclude", "*/private", "--exclude", "Bob")
    for folder in ("Drafts", "Junk", "Trash", "Trash/Old", "Private", "Home/Private/Doctor"):
        people["ann"].put(folder, letter(folder, "secret"))
    assert "1 excluded" in sync().out
    assert fetched == {"INBOX"}
    assert subjects(mailwren, "secret") == ["Open"]


def test_an_exclusion_holds_at_once_and_can_be_lifted(mailwren, people, sync):
    people["ann"].put("Union", letter("Strike", "zeppelin"))
    people["bob"].put("INBOX", letter("Trip", "zeppelin"))
    sync()
    patterns = mailwren.home / "org" / "exclude.txt"
    patterns.write_bytes("\ufeff# agreed in May\r\n\r\n ANN/union/ \r\nbob".encode())
    assert subjects(mailwren, "zeppelin") == []
    sync()
    assert not any(b"zeppelin" in path.read_bytes() for path in mailwren.home.rglob("*") if path.is_file())
    patterns.unlink()
    sync()
    assert subjects(mailwren, "zeppelin") == ["Strike", "Trip"]


def test_a_pattern_that_names_nothing_is_pointed_out(mailwren, people, sync):
    people["ann"].put("Union", letter("Strike", "zeppelin"))
    told = sync("--exclude", "Union", "--exclude", "'*/union'", "--exclude", "bob").out
    assert told.count("names no mailbox or folder") == 1 and 'pattern "Union"' in told
    assert subjects(mailwren, "zeppelin") == []


def test_failed_mailboxes_are_named_and_keep_their_mail(mailwren, people, sync, tmp_path):
    people["ann"].put("INBOX", letter("Kept"))
    sync()
    people["ann"].root.rename(tmp_path / "away")
    (tmp_path / "mail" / "empty").mkdir()
    people["bob"].put("INBOX", letter("Later"))
    result = sync()
    assert result.code == 1
    assert "ann: The mailbox has vanished" in result.err
    assert "empty: There is no mail" in result.err
    assert subjects(mailwren, "words") == ["Kept", "Later"]
    (tmp_path / "away").rename(people["ann"].root)
    assert sync("--exclude", "empty").code == 0
    mailwren("org", "forget", "ann")
    assert subjects(mailwren, "words") == ["Later"]
    assert people["ann"].files()


def test_a_thread_is_joined_across_mailboxes(mailwren, people, sync):
    question = letter("Boiler", "Should we replace the boiler?", "cy@example.org")
    asked = question.partition(b"Message-ID: ")[2].partition(b"\n")[0].decode()
    for (name, mailbox), text in zip(
        people.items(), ("I agree, replace the boiler.", "I disagree, the boiler is fine."), strict=True
    ):
        mailbox.put("INBOX", question)
        mailbox.put("Sent", letter("Re: Boiler", text, f"{name}@example.org", 1, f"In-Reply-To: {asked}\n"))
    sync()
    [thread] = mailwren.json("org", "discussions", "boiler")
    assert (thread["messages"], thread["people"]) == (3, 3)
    sides = {one["id"].partition(":")[0]: one["side"] for one in thread["contributions"][1:]}
    assert sides == {"ann": "for", "bob": "against"}
    experts = mailwren.json("org", "experts", "boiler")
    assert [(one["addresses"], one["threads"]) for one in experts][2:] == [(["cy@example.org"], 1)]
    assert mailwren.json("org", "experts", "absent") == []
    assert not list((mailwren.home / "org").glob("pool-*"))


def test_a_word_weighs_by_all_the_mail(mailwren, people, sync):
    """In Ann's mail alone, "valve" would be the rare word."""
    for day in range(3):
        people["ann"].put("INBOX", letter(f"Note {day}", "The rotor hums.", "rotor@example.org", day))
    people["ann"].put("INBOX", letter("Other", "The valve hums.", "valve@example.org"))
    for day in range(20):
        people["bob"].put("INBOX", letter(f"Log {day}", "The valve hums.", "valve@example.org", day))
    sync()
    assert mailwren.json("org", "discussions", "rotor valve")[0]["subject"].startswith("Note")
    assert mailwren.json("org", "discussions", "rotor valve", "--mailbox", "ann")[0]["subject"] == "Other"


def test_fitted_models_hold_no_words_and_serve_a_colleague(mailwren, people, sync, tmp_path, monkeypatch):
    for mailbox in people.values():
        mailbox.fill(11)
        for day in range(4):
            mailbox.put("INBOX", letter(f"Plan {day}", "Can you come?", day=day))
            mailbox.put("Sent", letter(f"Re: Plan {day}", "Yes.", OWNER, day + 0.1, to="ada@example.net"))
        mailbox.put("INBOX", about("Travel", 30))
    sync()
    replayed = mailwren.json("org", "replay", "--workers", 0)
    assert replayed["overall"]["filed"] == sum(row["overall"]["filed"] for row in replayed["mailboxes"]) == 46
    assert "It takes 2 mailboxes" in mailwren.refuses("org", "fit", "--workers", 0, "--without", "ann")
    monkeypatch.setattr(fitting, "FEWEST_FILED", 30)
    monkeypatch.setattr(fitting, "FEWEST_ANSWERED", 2)
    monkeypatch.setattr("mailwren.filing.fitting.episodes", lambda mails, _: [Episode(mails, 1)])
    monkeypatch.setattr(scorer_training, "EPOCHS", 20)
    general = tmp_path / "general"
    mailwren("org", "fit", "--workers", 0, "--output", general)
    written = "".join(path.read_text() for path in general.iterdir()).lower()
    assert not any(word in written for word in ("@", "travel", "bob", "plan", "example"))

    colleague = Mailwren(tmp_path / "colleague")
    colleague("add", people["ann"].root)
    colleague("sync")
    shipped = colleague.json("inbox"), colleague("priority", "network", "--json")
    colleague.home.joinpath("settings.toml").write_text(f"general_models = '{general}'")
    assert colleague.json("inbox") != shipped[0]
    assert colleague("priority", "network", "--json") != shipped[1]
    (general / "filing.json").write_text(json.dumps({"first": [1]}))
    assert "damaged" in colleague.refuses("inbox")
    shutil.rmtree(general)
    assert "no general model" in colleague.refuses("inbox")


def test_refusals_name_their_cause(mailwren, people, tmp_path, monkeypatch):
    mail = tmp_path / "mail"
    assert "org sync" in mailwren.refuses("org", "search", "anything")
    assert "not a folder" in mailwren.refuses("org", "sync", tmp_path / "missing")
    assert "itself a Maildir" in mailwren.refuses("org", "sync", people["ann"].root)
    assert "among the mailboxes" in mailwren.refuses("org", "sync", mail, "--stores", mail / "stores")
    assert "no mailbox" in mailwren.refuses("org", "forget", "..")
    monkeypatch.setitem(sys.modules, "dask", None)
    assert "mailwren[org]" in mailwren.refuses("org", "sync", mail)
