import re

import pytest
from support import OWNER, Mailbox, letter, user_data

ADA = "ada@example.net"
ASK = "Could you send me the planting plan?"
PROMISE = "I will send you the plan on Monday."


@pytest.fixture
def box(tmp_path, mailwren):
    box = Mailbox(tmp_path / "Mail")
    box.put("Sent", letter("Old", "Nothing much.", OWNER, -100, to=ADA), "S")
    mailwren("add", box.root)
    return box


@pytest.fixture
def listed(mailwren):
    def listed(*options):
        mailwren("sync")
        return [(row["kind"], row["sentence"]) for row in mailwren.json("todo", *options)]

    return listed


def reply(parent, body, sender, to, day, headers=""):
    parent_id = re.search(rb"Message-ID: (.*)", parent)[1].decode()
    return letter("Re: Plan", body, sender, day, f"In-Reply-To: {parent_id}\n{headers}", to)


def test_a_request_becomes_a_promise_and_the_delivery_closes_that(box, listed, mailwren):
    box.put("INBOX", asked := letter("Plan", ASK))
    box.put("Sent", reply(asked, "See below.", OWNER, "bo@example.net", 0.5), "S")
    box.put("Drafts", reply(asked, "Here is the plan.", OWNER, ADA, 0.6), "S")
    assert listed() == [("asked", ASK)]
    box.put("Sent", promised := reply(asked, PROMISE, OWNER, ADA, 1), "S")
    box.put("INBOX", reply(promised, "That is kind of you.", ADA, OWNER, 2))
    assert listed() == [("promised", PROMISE)]
    delivery = box.put("Sent", reply(promised, "Here is the plan.", OWNER, ADA, 3), "S")
    assert listed() == []
    delivery.unlink()
    assert listed() == []
    assert [row["state"] for row in mailwren.json("todo", "--closed")] == ["promised", "answered"]


def test_waiting_outlasts_an_automatic_reply_and_a_promise(box, listed):
    box.put("Sent", asked := letter("Plan", ASK, OWNER, to=ADA), "S")
    box.put("INBOX", reply(asked, "Away until May.", ADA, OWNER, 0.1, "Auto-Submitted: auto-replied\n"))
    assert listed() == [("waiting", ASK)]
    box.put("INBOX", reply(asked, PROMISE, ADA, OWNER, 1))
    assert listed() == [("waiting", PROMISE)]
    box.put("Trash", reply(asked, "The plan is attached.", ADA, OWNER, 2), "S")
    assert listed() == []


def test_the_answered_flag_closes_and_reopening_overrules_it(box, listed, mailwren):
    box.put("INBOX", asked := letter("Plan", ASK), "RS")
    assert listed() == []
    mailwren("todo", "reopen", mailwren.json("todo", "--closed")[0]["id"])
    assert listed() == [("asked", ASK)]
    box.put("Sent", reply(asked, "Here is the plan.", OWNER, ADA, 1), "S")
    assert listed() == []


def test_what_is_skipped_and_that_nothing_expires(box, listed, mailwren):
    for folder in ("Junk", "Trash", "Drafts"):
        box.put(folder, letter(folder, ASK))
    box.put("INBOX", letter("News", ASK, headers="List-Unsubscribe: <mailto:x@example.net>\n"))
    box.put("INBOX", letter("Lease", "Please sign the lease.", day=-60))
    box.put("INBOX", letter("Plan", ASK))
    assert listed() == [("asked", ASK)]
    box.put("INBOX", letter("Later", "Nothing much.", day=200))
    assert listed() == [("asked", ASK)]
    assert len(listed("--since", "December 2020")) == 2
    assert len(listed()) == 1
    mailwren("todo", "start", "2020")
    assert len(listed()) == 2


def test_dismissing_teaches_and_reopening_takes_that_back(box, listed, mailwren):
    gate = "Please keep the garden gate closed at {}."
    box.put("INBOX", letter("Gate", gate.format("night"), day=2))
    box.put("INBOX", letter("Gate again", gate.format("weekends"), day=1))
    box.put("INBOX", letter("Plan", ASK))
    assert len(listed()) == 3
    first = mailwren.json("todo")[0]["id"]
    assert mailwren.json("todo", "dismiss", first)["similar"] == 1
    box.put("INBOX", letter("Once more", gate.format("dusk"), day=3))
    assert listed() == [("asked", ASK)]
    mailwren("todo", "reopen", first)
    assert len(listed()) == 4


def test_adding_closing_and_bad_input(box, listed, mailwren):
    path = box.put("INBOX", letter("Kiln", f"The kiln needs emptying before noon. {ASK}"))
    listed()
    [row] = mailwren.json("todo")
    added = mailwren.json("todo", "add", row["message"], "KILN", "needs")
    assert [one["id"] for one in mailwren.json("todo")] == [added["id"], row["id"]]
    assert "no to-do" in mailwren.refuses("todo", "done", row["id"], "99.1")
    assert "no sentence" in mailwren.refuses("todo", "add", row["message"], "oven")
    assert "soon" in mailwren.refuses("todo", "--since", "soon")
    assert len(listed()) == 2
    mailwren("todo", "done", row["message"])
    assert listed() == []
    assert "(done) The kiln" in mailwren("todo", "--closed")
    path.unlink()
    assert listed("--closed") == []


def test_the_page_lists_and_closes(box, mailwren, serve):
    box.put("INBOX", letter("<b>Plan</b>", ASK))
    mailwren("sync")
    served = serve()
    page = served.ask("/todo").text
    assert ASK in page and "<b>Plan" not in page
    [row] = served.ask("/api/todo").json()["rows"]
    assert "todo.js" in page and not user_data(mailwren.home)["todo_starts"]
    assert served.ask("/api/todo/begin", {}).status == 200
    assert "todo.js" not in served.ask("/todo").text and user_data(mailwren.home)["todo_starts"]
    assert served.ask("/api/todo/decide", {"id": row["id"], "state": "done"}).status == 200
    assert ASK not in served.ask("/todo").text
    assert "Reopen" in served.ask("/todo?closed=true").text
    assert served.ask("/api/todo/start", {"since": "soon"}).status == 400
