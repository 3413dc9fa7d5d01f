import random
from datetime import UTC, datetime
from email import message_from_bytes, policy

import pytest
from support import OWNER, Mailbox, letter

from mailwren.errors import MailwrenError
from mailwren.extraction.drafting.composing import compose
from mailwren.extraction.drafting.details import Exchange, Habits, as_form
from mailwren.extraction.drafting.forms import fill, read_form
from mailwren.extraction.drafting.values import values_of
from mailwren.mail.message import Address, Message

NOW = datetime(2021, 3, 1, tzinfo=UTC)
ME, OLD = Address(OWNER, "Robin Ashby"), Address("ines@quarry.example", "Ines Varga")
EVA = "Eva Lind <eva@lind.example>"
WORDS = """Ines ines VARGA Quarry Zbigniew bob Okonkwo-Smith Müller Σοφία 王小明 Houston Tuesday tomorrow fifteen
zweihundert 4711 X-234 #88 A7b9 3rd 12.03.2021 9:30 $1,200.50 85€ k.ito@else.example else.example/a?b=c
https://else.example/t/abc offer_final.pdf /srv/share/kito @kito"""
PHRASES = "DE89 3704 0044 0532 0130 00;+49 30 1234567;14 elm street;Lindenweg 3;Acme Holdings;March 5"
PHRASES += ";12 orchard millbrook tx 77001"
DETAILS = WORDS.split() + PHRASES.split(";")
FRAMES = ["{} is fine.", "We spoke of {} there.", "Okay ({}), yes.", "Yes:\n{}\nand so on", "Wir haben {} nicht."]


def redrafted(answer, question="Can you help?", new="Can you help?"):
    old = values_of(Message(b"", NOW, sender=OLD), question)
    exchange = Exchange(Message(b"", NOW, sender=ME, to=(OLD,), text=answer), question, old)
    values = values_of(Message(b"", NOW, sender=Address("eva@lind.example", "Lind, Eva")), new)
    return fill(as_form(exchange, Habits(), new), values)


def text_of(pieces):
    return "".join(one.text for one in pieces)


@pytest.mark.parametrize("frame", FRAMES)
def test_no_detail_is_carried_over(frame):
    for detail in DETAILS:
        kept = " ".join(one.text for one in redrafted(frame.format(detail)) if one.kind == "text")
        assert not [word for word in detail.split() if word in kept], kept


def test_mixed_details_leave_no_digit_or_address():
    chance = random.Random(1)
    for _ in range(60):
        answer = "".join(one + chance.choice([" ", ", ", "\n", " and "]) for one in chance.sample(DETAILS, 6))
        text = text_of(redrafted(answer))
        assert not any(one.isdigit() or one == "@" for one in text), text
        assert "varga" not in text.lower()


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Hi Ines,\n\nThanks, that works.\n\nRobin", "Hi Eva,\n\nThanks, that works.\n\nRobin"),
        ("Dear Ms Varga,\nyes.", "Dear [[salutation]] Lind,\nyes."),
        ("Hallo Ines,\ndie Rechnung ist bezahlt.", "Hallo Eva,\ndie Rechnung ist bezahlt."),
        ("Yes.\n\n=09Mary Holt\n=0910/18/2000 12:37 PM\nall private", "Yes."),
        ("The password is swordfish.", "The password is [[secret]]."),
        ("> my divorce is final\nSo glad.\n\n-----Original Message-----\nFrom: x\n\nall private", "So glad."),
    ],
)
def test_the_wording_stays(answer, expected):
    assert text_of(redrafted(answer)) == expected


def test_only_a_value_that_echoed_the_question_is_replaced():
    answer, question = "We refund $20.00 less $3.00.", "I paid $20.00."
    assert text_of(redrafted(answer, question, "I paid $75.00.")) == "We refund $75.00 less [[amount]]."
    assert text_of(redrafted(answer, question, "I paid $7.00 or $9.00.")) == "We refund [[amount]] less [[amount]]."


def test_a_rare_word_in_small_letters_is_a_gap():
    old = Exchange(Message(b"", NOW, sender=ME, text="ask zbigniew first"), "", {}, rare=frozenset(["zbigniew"]))
    assert text_of(fill(as_form(old, Habits()), {})) == "ask [[name or term]] first"


def test_any_form_is_read_or_refused():
    chance = random.Random(2)
    for _ in range(300):
        text = "".join(chance.choices(["{", "}", "[[", "]]", "when:", "\r\n", " ", "name", "\ufeff"], k=6))
        try:
            assert "{" not in text_of(fill(read_form(text).wording, {}))
        except MailwrenError as error:
            assert error.remedy


@pytest.mark.parametrize("text", ["x\r\nBcc: a@b.example", "=?utf-8?q?x=0ABcc:_a@b.example?=", 'ü", <a@b.example>'])
def test_header_text_stays_text(text):
    answered = Message(b"", subject=text, message_id=text, references=("a@b", text))
    raw = compose(answered, ME, [Address("eva@lind.example", text)], "Grüße", NOW, "<1@example.org>")
    mail = message_from_bytes(raw, policy=policy.default)
    assert [one.addr_spec for one in mail["To"].addresses] == ["eva@lind.example"]
    assert "Bcc" not in mail
    assert mail["Subject"] == f"Re: {' '.join(text.split())}"
    assert mail.get_content().strip() == "Grüße"


def put_exchange(place):
    asked = "Could our pupils have a guided walk through the arboretum on {} March 2021?"
    first = letter("Guided walk", asked.format(9), str(OLD))
    parent = message_from_bytes(first)["Message-ID"]
    answer = "Hello Ines,\n\nyes, 9 March 2021 suits us. Please pay EUR 85.00 to Marta."
    place.put("INBOX", first, "S")
    place.put("Sent", letter("Re: Guided walk", answer, str(ME), 1, f"In-Reply-To: {parent}\n", str(OLD)), "S")
    place.put("INBOX", letter("Arboretum walk", asked.format(26), EVA, 9, "Reply-To: office@lind.example\n"))


@pytest.fixture
def box(tmp_path):
    made = Mailbox(tmp_path / "Mail", "INBOX", "Sent", "Drafts")
    put_exchange(made)
    return made


def test_a_draft_is_saved_only_on_request(mailwren, box):
    mailwren.read(box)
    asked, before = mailwren.find("from:eva"), box.state()
    assert "Hello Eva,\n\nyes, 26 March 2021 suits us. Please pay [[amount]] to [[" in mailwren("reply", asked["id"])
    assert box.state() == before
    assert mailwren.json("reply", asked["id"], "--save")["saved"]["folder"] == "Drafts"
    [(name, raw)] = box.state().items() - before.items()
    assert name.startswith("Drafts/cur/")
    assert name.endswith("2,DS")
    mail = message_from_bytes(raw)
    assert (mail["To"], mail["From"]) == ("office@lind.example", str(ME))
    assert mail["In-Reply-To"] == mail["References"] == f"<{asked['message_id']}>"
    assert "no answer of yours" in mailwren.refuses("reply", asked["id"], "--like", asked["id"])


def test_a_draft_never_goes_to_an_outbox(mailwren, mailbox):
    mailbox.make("Outbox", "Templates")
    mailbox.put("INBOX", letter("Question"))
    mailwren.read(mailbox)
    asked = mailwren.find("Question")["id"]
    assert "no Drafts folder" in mailwren.refuses("reply", asked, "--save")
    mailbox.make("Drafts/Old", "Drafts")
    mailwren("sync")
    assert mailwren.json("reply", asked, "--save")["saved"]["folder"] == "Drafts"


def test_saving_on_a_server(mailwren, empty_account):
    empty_account.make("Sent")
    put_exchange(empty_account)
    mailwren("add", *empty_account.address())
    mailwren("sync")
    asked = mailwren.find("from:eva")["id"]
    assert "no Drafts folder" in mailwren.refuses("reply", asked, "--save")
    empty_account.make("Drafts")
    mailwren("sync")
    mailwren("reply", asked, "--save")
    empty_account.client.select_folder("Drafts", readonly=True)
    [saved] = empty_account.client.fetch(empty_account.client.search("DRAFT"), ["BODY.PEEK[]"]).values()
    assert b"Hello Eva" in saved[b"BODY[]"]


def test_a_form_is_filled_from_the_senders_record_alone(mailwren, box, tmp_path):
    invoice = "Invoice number: INV-2041\nInvoice date: 1 March 2021\n\nTotal: EUR 144.00"
    box.put("Sent", letter("Invoice INV-2041", invoice, str(ME), to=EVA), "S")
    asked = "Please send copies of invoice INV-2041, for which I paid EUR 150.00."
    box.put("INBOX", letter("Mislaid", asked, EVA, 12))
    box.put("INBOX", letter("Curious", asked, "Bo Berg <bo@berg.example>", 13))
    mailwren.read(box)
    form = "When: invoice copy\r\n\r\n{First_Name}: {{invoice.date}}, {invoice gross}, {amount}, {reason}"
    (tmp_path / "form").write_text(form, encoding="utf-16")
    mailwren("forms", "add", "Copy", tmp_path / "form")
    assert "already" in mailwren.refuses("forms", "add", "copy", tmp_path / "form")
    assert "cannot name" in mailwren.refuses("forms", "add", "../copy", tmp_path / "form")
    hers, his = (mailwren.json("reply", mailwren.find(word)["id"])["text"] for word in ("Mislaid", "Curious"))
    assert hers.startswith("Eva: 1 March 2021, ")
    assert "144.00 EUR" in hers
    assert hers.endswith("[[check: EUR 150.00]], [[reason]]")
    assert "144" not in his
    assert "March" not in his


def test_the_web_app_keeps_forms_and_saves_an_edited_draft(mailwren, box, serve):
    mailwren.read(box)
    asked, app = mailwren.find("from:eva")["id"], serve()
    assert app.ask("/api/forms/save", {"name": "No", "text": "<b>Sorry</b>, {first name}."}).status == 200
    assert "&lt;b&gt;Sorry&lt;/b&gt;, Eva." in app.ask(f"/message/{asked}/reply?form=no").text
    assert "{first name}." in app.ask("/forms").text
    app.ask("/api/forms/remove", {"name": "no"})
    assert app.ask("/api/forms").json() == []
    assert app.ask("/api/reply/save", {"id": asked, "text": "Edited [[date]]"}).json()["gaps"] == 1
    assert any(b"Edited" in raw for raw in box.state().values())
