import random
import time
from datetime import datetime, timedelta

import pytest
from live import bulk
from support import OWNER, Mailbox, about, letter

from mailwren.assistant import priority_inbox
from mailwren.assistant.home import Home
from mailwren.assistant.priority_choices import levels_of
from mailwren.assistant.priority_inbox import MOST_NEEDING, assess_ahead, ranked_inbox
from mailwren.assistant.snoozing import ON_TOP_SECONDS, waking_time
from mailwren.bayes import read_bif
from mailwren.errors import MailwrenError
from mailwren.store import accounts

ADA, NEWS = "ada@example.net", "news@shop.example"
MONDAY = datetime(2027, 1, 4, 15)


def question(subject, day):
    return letter(subject, "Could you please send me the figures by tomorrow?", ADA, day)


def offer(subject, day):
    return letter(subject, "Our new range.", NEWS, day, "Precedence: bulk\n", to="all@shop.example")


def answer(subject, day):
    return letter(f"Re: {subject}", "Here they are.", OWNER, day, to=ADA)


@pytest.fixture
def box(tmp_path, mailwren):
    """Ada is always answered and the shop never. Her last question lies below two newer offers."""
    box = Mailbox(tmp_path / "Mail")
    for day in range(10):
        box.put("Work", question(f"Figures {day}", day), "S")
        box.put("Sent", answer(f"Figures {day}", day + 0.05), "S")
        for number in range(2):
            box.put("Trash", offer(f"Sale {day} {number}", day + 0.01), "S")
    for raw in (question("Budget", 18), offer("Socks", 19), offer("Hats", 20)):
        box.put("INBOX", raw)
    mailwren.read(box)
    return box


def subjects(mailwren, *options):
    return [row["subject"] for row in mailwren.json("inbox", *options)]


def test_what_needs_an_answer_leads_until_it_is_answered(mailwren, box):
    first, *rest = mailwren.json("inbox")
    assert (first["subject"], first["priority"], first["needs_answer"]) == ("Budget", "high", True)
    assert [(row["subject"], row["needs_you"]) for row in rest] == [("Hats", False), ("Socks", False)]
    assert first["reason"] in mailwren("inbox")
    assert subjects(mailwren, "--by-date") == ["Hats", "Socks", "Budget"]
    assert mailwren.find("priority:high")["subject"] == "Budget"
    mailwren("priority", "always", ADA)
    box.put("Sent", answer("Budget", 21), "S")
    mailwren("sync")
    assert subjects(mailwren) == ["Hats", "Socks", "Budget"]


def test_a_search_says_when_it_looks_at_a_part_of_the_inbox(mailwren, box, monkeypatch):
    assert "looks only" not in mailwren("search", "priority:low OR is:spam")
    monkeypatch.setattr(priority_inbox, "_MOST_RECENT", 2)
    monkeypatch.setattr("mailwren.assistant.spam.NEWEST", 2)
    assert "importance: looks only" in mailwren("search", "importance:high")
    assert "is:spam looks only at the newest 2" in mailwren("search", "hats -is:spam")


def test_a_page_gets_no_outdated_level_for_older_mail(mailwren, box, monkeypatch):
    socks, hats = mailwren.find("Socks")["id"], mailwren.find("Hats")["id"]
    assert mailwren.json("inbox")[-1]["priority"] == "low"
    mailwren("priority", "set", hats, "high")
    monkeypatch.setattr(priority_inbox, "_MOST_RECENT", 1)
    monkeypatch.setattr(priority_inbox, "_AHEAD_BY_DATE", 1)
    with Home(mailwren.home) as home:
        assess_ahead(home, accounts.every(home.db)[0], int(time.time()))
        home.catches_up = False
        assert levels_of(home, socks, 0).priority == "high"


def test_corrections_people_and_spam_overrule_the_model_and_can_be_taken_back(mailwren, box):
    socks, budget = mailwren.find("Socks")["id"], mailwren.find("Budget")["id"]
    before = mailwren.json("inbox")
    mailwren("priority", "set", socks, "HIGH")
    both = mailwren.json("priority", "set", socks, "--importance", "normal")
    assert (both["priority"], both["importance"], both["corrected"]) == ("high", "normal", True)
    mailwren("priority", "never", "Ada <ADA@example.net>")
    assert mailwren.json("priority", "people") == [{"address": ADA, "important": "never"}]
    assert subjects(mailwren)[::2] == ["Socks", "Budget"]
    mailwren("priority", "reset", socks)
    mailwren("priority", "unmark", budget)
    assert mailwren.json("inbox") == before
    mailwren("spam", "mark", budget, "--spam")
    assert subjects(mailwren) == ["Hats", "Socks", "Budget"]
    assert "not marked" in mailwren.refuses("priority", "unmark", ADA)
    assert "not a mail address" in mailwren.refuses("priority", "always", "Ada")
    assert "No level" in mailwren.refuses("priority", "set", socks)


def test_a_snoozed_message_is_hidden_and_comes_back_on_top(mailwren, box):
    socks, files = mailwren.find("Socks")["id"], box.state()
    until = mailwren.json("snooze", socks, "in", "3", "days")["until"]
    assert subjects(mailwren) == ["Budget", "Hats"]
    assert [row["id"] for row in mailwren.json("snooze")] == [socks]
    with Home(mailwren.home) as home:
        back, later = (ranked_inbox(home, None, 9, now).rows[0] for now in (until, until + ON_TOP_SECONDS))
    assert (back.subject, back.back_from_snooze, later.subject) == ("Socks", True, "Budget")
    mailwren("snooze", socks, "--cancel")
    assert (subjects(mailwren), box.state()) == (["Budget", "Hats", "Socks"], files)
    assert "not snoozed" in mailwren.refuses("snooze", socks, "--cancel")
    assert "not in the inbox" in mailwren.refuses("snooze", mailwren.json("search", "in:Work")[0]["id"], "3d")


def test_pages_neither_skip_nor_repeat_while_levels_change(mailwren, box):
    for number in range(14):
        box.put("INBOX", question(f"Plan {number}", 17 + number / 4))
    mailwren("sync")
    with Home(mailwren.home) as home:
        page = first = ranked_inbox(home, None, 12, int(time.time()))
        shown = list(first.rows)
        mailwren("priority", "never", ADA)
        while page.more:
            page = ranked_inbox(home, None, 2, int(time.time()), before=int(shown[-1].id), led=first.led)
            shown += page.rows
    assert sum(row.needs_you for row in shown) == MOST_NEEDING
    assert len({row.id for row in shown}) == len(shown) == 17


def test_a_damaged_snapshot_is_learned_again_and_the_network_is_exported(mailwren, box):
    bif = mailwren("priority", "network", "--bif")
    [snapshot] = mailwren.home.glob("priority-*/*")
    for path in snapshot.iterdir():
        path.write_bytes(b"")
    assert mailwren("priority", "network", "--bif") == bif
    shown = mailwren.json("priority", "network")
    assert shown["is_personal"]
    assert {node["name"] for node in shown["nodes"]} == set(read_bif(bif).names)


def test_automatic_filing_leaves_unread_questions_and_snoozed_mail(mailwren, box):
    for day in range(10, 14):
        box.put("Work", question(f"Figures {day}", day), "SR")
    for day in range(12):
        box.put("Travel", about("Travel", day), "S")
    mailwren("auto", "on")
    mailwren("auto", "set", "Work", "on-arrival")
    asked, trip = question("Figures 21", 21), bulk("Travel")
    box.put("INBOX", asked)
    box.put("INBOX", trip)
    mailwren("sync")
    [number] = [row["id"] for row in mailwren.json("search", "in:inbox", "flight")]
    mailwren("snooze", number, "3d")
    mailwren("watch", "--once")
    assert (box.where(asked), box.where(trip)) == (["INBOX"], ["INBOX"])
    assert mailwren.json("file")["staying"]["snoozed"] == 1
    box.flag(asked, "S")
    mailwren("snooze", number, "--cancel")
    mailwren("watch", "--once")
    assert (box.where(asked), box.where(trip)) == (["Work"], ["Travel"])


def test_the_pages_correct_snooze_and_draw(mailwren, box, serve):
    socks = mailwren.find("Socks")["id"]
    served = serve()
    assert "Needs you" in served.ask("/").text
    assert "Needs you" not in served.ask("/?order=date").text
    assert served.ask("/api/priority/set", {"message": socks, "priority": "high"}).json()["priority"] == "high"
    assert "Take my correction back" in served.ask(f"/message/{socks}/priority").text
    assert served.ask("/api/snooze", {"message": socks, "when": "whenever"}).status == 400
    served.ask("/api/snooze", {"message": socks, "when": "friday"})
    assert ("Socks" in served.ask("/").text, "Socks" in served.ask("/snoozed").text) == (False, True)
    served.ask("/api/priority/person", {"person": socks, "important": "never"})
    assert all(part in served.ask("/priority").text for part in (NEWS, '<svg class="network"'))


def test_without_sent_mail_it_says_that_the_general_model_is_in_use(mailwren, tmp_path):
    box = Mailbox(tmp_path / "Mail")
    box.put("INBOX", question("Budget", 1))
    mailwren.read(box)
    for command in (["inbox"], ["priority", "show", "1"], ["priority", "network"]):
        assert "general model is in use" in mailwren(*command)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Tomorrow", "2027-01-05 08:00"),
        ("until fri", "2027-01-08 08:00"),
        ("monday", "2027-01-11 08:00"),
        ("next week", "2027-01-11 08:00"),
        ("a month", "2027-02-04 08:00"),
        ("2027-02-01", "2027-02-01 08:00"),
        ("2027-02-01T09:30", "2027-02-01 09:30"),
        ("2 Jan", "2028-01-02 08:00"),
        ("1.3.", "2027-03-01 08:00"),
        ("90 min", "2027-01-04 16:30"),
        ("at 6pm", "2027-01-04 18:00"),
        ("9:15", "2027-01-05 09:15"),
        ("friday, 12 am", "2027-01-08 00:00"),
    ],
)
def test_times_are_read_as_people_type_them(typed, meant):
    assert waking_time(typed, MONDAY) == datetime.fromisoformat(meant)


@pytest.mark.parametrize("typed", ["", "soon", "today", "2020-01-01", "3d ago", "2/3", "25:00", "9999y", "30 Feb"])
def test_other_times_are_refused(typed):
    with pytest.raises(MailwrenError):
        waking_time(typed, MONDAY)


def test_any_text_gives_a_coming_time_or_a_refusal():
    chance = random.Random(7)
    pieces = ["next", "fri", "0", "12", "99999", "2027", "0001", "-", ":", "pm", "h", "y", "at", " ", " ", "feb", "."]
    for _ in range(500):
        try:
            wake = waking_time("".join(chance.choices(pieces, k=chance.randint(1, 6))), MONDAY)
        except MailwrenError:
            continue
        assert MONDAY < wake < MONDAY + timedelta(days=3700)
