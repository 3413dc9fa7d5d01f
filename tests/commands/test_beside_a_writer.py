"""Commands that only read go on while another program holds the store."""

from contextlib import closing, contextmanager

import pytest
from support import letter, user_data

from mailwren.store.database import open_database

ASK = "Could you send me the planting plan?"


@pytest.fixture
def writing(mailwren, mailbox, monkeypatch):
    for module in ("todo", "todo_finding", "digest", "spam_model"):
        monkeypatch.setattr(f"mailwren.assistant.{module}.TURN_SECONDS", 0)
    for day in range(12):
        mailbox.put("Junk", letter("You WON a prize", "Claim your FREE cash now!!!", f"win{day}@deals.example", day))
    mailbox.put("INBOX", letter("You WON a prize", "Claim your FREE cash now!!!", "win@deals.example", 20))
    mailbox.put("INBOX", letter("Plan", ASK, day=20))
    mailwren.read(mailbox)

    @contextmanager
    def writing():
        with closing(open_database(mailwren.home / "store.sqlite3")) as db, db.writing():
            yield

    return writing


def test_the_answers_are_those_of_a_free_store(mailwren, writing):
    (mailwren.home / "rules.txt").write_text("if subject contains plan then set type to legal\n")
    asked = [("search", "act:request"), ("search", "type:legal"), ("search", "plan -type:legal"), ("facets",)]
    asked += [("spam",), ("digest",)]
    before = user_data(mailwren.home)
    with writing():
        answers = [mailwren.json(*words) for words in asked]
    assert user_data(mailwren.home) == before
    assert [bool(one) for one in answers] == [True, True, False, True, True, True]
    assert answers == [mailwren.json(*words) for words in asked]


def test_the_to_do_list_says_that_it_is_behind(mailwren, writing):
    with writing():
        assert "has not been looked at" in mailwren("todo")
    listing = mailwren("todo")
    assert ASK in listing and "has not been looked at" not in listing
