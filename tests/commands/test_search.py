from itertools import product
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import Mailbox, Mailwren, letter

from mailwren.assistant import search
from mailwren.assistant.home import Home
from mailwren.errors import MailwrenError
from mailwren.store import matching

ATTACHED = (
    b"From: kim@boats.example\nSubject: deed\nDate: Mon, 10 May 2021 12:00:00 +0000\n"
    b"Content-Type: multipart/mixed; boundary=b\n\n--b\n\nSigned.\n--b\n"
    b'Content-Type: image/png; name="hull-plan.png"\n\n' + b"x" * 9000 + b"\n--b--\n"
)


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    top = tmp_path_factory.mktemp("search")
    mailbox, mailwren = Mailbox(top / "Mail"), Mailwren(top / "home")
    for folder, flags, raw in [
        ("Work/Tax", "S", letter("tax", "We booked the audit meetings.", "Eva O'Brien <eva@audit.example>", 1.1)),
        (
            "Work",
            "FS",
            letter("order", "Order INV-2021/0173 is late; audit it.", day=10.1, headers="Cc: bo@x.example\n"),
        ),
        ("INBOX", None, letter("german", "Die Rechnungen für Herrn Müller, Hauptstraße, Café Søren.", day=40.1)),
        ("INBOX", "S", letter("chinese", "请查收本月的电费发票。", day=41.1, headers="List-Id: <cn.lists.example>\n")),
        ("INBOX", "S", letter("korean", "전기요금청구서를 보냅니다 \x1b[31m", day=42.1)),
        ("Sent", "S", letter("japanese", "明日の会議は東京駅で。", "robin@example.org", 43.1, to="eva@audit.example")),
        ("Work", "S", ATTACHED),
    ]:
        mailbox.put(folder, raw, flags)
    mailwren.read(mailbox)
    return mailwren


def subjects(mailwren, *query):
    return [row["subject"] for row in mailwren.json("search", *query)]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("AUDIT late", "order"),
        ('"audit meetings"', "tax"),
        ('"meetings audit"', ""),
        ('"audit meeting"', ""),
        ("booking meeting", "tax"),
        ("rechnung", "german"),
        ("mueller hauptstrasse cafe soren", "german"),
        ("MÜLLER", "german"),
        ("haupt*", "german"),
        ("电费", "chinese"),
        ("청구서", "korean"),
        ("東京", "japanese"),
        ("INV-2021/0173", "order"),
        ("o'brien", "tax"),
        ("late OR booked", "order tax"),
        ("body:audit -late", "tax"),
        ("body:audit NOT (late OR nothing)", "tax"),
        ("(late -audit) OR signed", "deed"),
        ("late OR is:unread", "german order"),
        ("-folder:inbox -in:work", "japanese"),
        ("from:eva@audit.example", "tax"),
        ("From:(eva OR kim)", "deed tax"),
        ("to:eva", "japanese"),
        ("cc:bo", "order"),
        ("subject:tax", "tax"),
        ("list:cn.lists.example", "chinese"),
        ("folder:work", "deed order tax"),
        ("folder:tax account:MAIL", "tax"),
        ("has:attachment", "deed"),
        ("-has:attachment in:work", "order tax"),
        ("filename:png filename:hull-plan.png", "deed"),
        ("is:flagged", "order"),
        ("larger:8K", "deed"),
        ("smaller:0,5k audit is:read -to:eva", "order tax"),
        ("before:2021-03-11", "tax"),
        ("audit after:11.3.2021 before:2021/04", "order"),
        ('date:"May 2021"', "deed"),
        ("date:2021-04-11..2021-04-12 OR late", "chinese korean order"),
        ('("audit meetings', "tax"),
        ("late) OR", "order"),
        ("late: ", "order"),
        ("* - ()", ""),
    ],
)
def test_the_query_language(stocked, query, expected):
    assert sorted(subjects(stocked, query)) == expected.split()


def test_the_shell_may_take_the_quotes_and_a_word_may_start_with_a_minus(stocked):
    assert subjects(stocked, "audit meetings", "-holiday") == ["tax"]
    assert subjects(stocked, "meetings audit", "-holiday") == []
    assert "--srot" in stocked.refuses("search", "audit", "--srot", "date")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("before:3/4/2021", "day first"),
        ("after:soon", '"soon" is not a date'),
        ("larger:big", "not a size"),
        ("is:purple", "unread"),
        ("folder:Wrok/Tax", "Work/Tax"),
        ("a " * 101, "limit"),
        ("(" * 30 + "a", "deep"),
    ],
)
def test_a_part_without_meaning_is_named(stocked, query, cause):
    assert cause in stocked.refuses("search", query)


SIGNS = "()\"'-*:{}^+,;\\% \0发ß\u0301½1d"
WORDS = " OR | NOT | NEAR|audit|from:|is:|date:|..|larger:|9999|folder:|has:|{id}|saved:|account:|thread:"
PIECES = st.sampled_from([*SIGNS, *WORDS.split("|")])


@settings(derandomize=True, max_examples=400, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(PIECES | st.text(max_size=2), max_size=12).map("".join))
def test_any_query_finds_or_explains(stocked, query):
    with Home(stocked.home) as home:
        try:
            assert len(search.search(home, query, 5).rows) <= 5
        except MailwrenError as error:
            assert error.remedy


def test_snippets_mark_the_words_as_they_are_written(stocked):
    for query, marked in {"mueller rechnung hauptstrasse": "Rechnungen Müller Hauptstraße", "电费": "电费"}.items():
        row = stocked.find(query)
        assert [row["snippet"][start:end] for start, end in row["highlights"]] == marked.split()
    assert "\x1b" not in stocked("search", "청구서")


def test_a_misspelling_gets_a_suggestion(stocked):
    assert "Did you mean: from:eva audit" in stocked("search", "from:eva", "audti")
    assert "Did you mean" not in stocked("search", "from:kim", "audti")


def test_a_thread_is_a_field(stocked):
    assert subjects(stocked, f"thread:{stocked.find('booked')['id']}") == ["tax"]


def test_saved_searches(stocked):
    stocked("search", "audit", "in:work", "--save", "Audits")
    assert subjects(stocked, "saved:audits -late") == ["tax"]
    assert "each other" in stocked.refuses("search", "saved:audits", "--save", "audits")
    assert stocked.json("saved") == [{"name": "audits", "query": "audit in:work"}]
    assert stocked.json("saved", "--forget", "audits") == []


def test_own_words_the_subject_and_mail_that_was_answered_come_first(mailwren, tmp_path):
    mailbox, filler = Mailbox(tmp_path / "Mail"), "Some other words to fill the line. " * 3
    order = [("kayak", filler, "S"), ("answered", "kayak " + filler, "RS"), ("was read", "kayak " + filler, "S")]
    order += [("not read", "kayak " + filler, ""), ("quoting", filler + "\n> kayak kayak", "S")]
    for day, (subject, body, flags) in enumerate(order):
        mailbox.put("INBOX", letter(subject, body, day=day / 100), flags)
    mailwren.read(mailbox)
    assert subjects(mailwren, "kayak") == [subject for subject, _, _ in order]
    assert subjects(mailwren, "kayak", "--sort", "date") == [subject for subject, _, _ in reversed(order)]


def test_many_matches_are_bounded_and_it_says_so(mailwren, tmp_path, monkeypatch):
    monkeypatch.setattr(search, "MOST_RANKED", 50)
    mailbox = Mailbox(tmp_path / "Mail")
    mailbox.put("INBOX", letter("kayak", "Old, but about it.", day=-99))
    for number in reversed(range(80)):
        mailbox.put("INBOX", letter(f"note {number}", "> kayak", day=number / 1000))
    mailwren.read(mailbox)
    assert "only the newest were ranked" in mailwren("search", "kayak")
    assert subjects(mailwren, "kayak")[0] == "kayak"
    assert len(subjects(mailwren, "kayak", "--all")) == 81
    assert subjects(mailwren, "kayak", "--sort", "date")[:2] == ["note 79", "note 78"]


def test_the_forms_that_occur_are_those_of_the_mail_that_is_still_there(mailwren, tmp_path):
    random, words = Random(0), ["q" + "".join(letters) for size in (1, 2, 3) for letters in product("xyz", repeat=size)]
    kept, box = random.sample(words, 12), Mailbox(tmp_path / "Mail")
    box.put("INBOX", letter("Kept", " ".join(kept)))
    deleted = box.put("INBOX", letter("Deleted", " ".join(random.sample(words, 12))))
    mailwren.read(box)
    deleted.unlink()
    mailwren("sync")
    with Home(mailwren.home) as home:
        for asked in (random.sample(words, size) for size in range(len(words) + 1)):
            assert matching.occurring(home.db, asked) == [word for word in asked if word in kept]
