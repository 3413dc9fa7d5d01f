import csv
import io
import json
import random
import sys
from datetime import UTC, datetime
from email.utils import format_datetime

import icalendar
import pytest
from support import Mailbox, letter

from mailwren.assistant.home import Home
from mailwren.assistant.records.entering import drop_template, take_frames
from mailwren.assistant.records.typed import read_values
from mailwren.demo.business import deliver_business_mail
from mailwren.errors import MailwrenError
from mailwren.extraction.frames import Frame, Slot, Value
from mailwren.extraction.records.combining import Mention, combine
from mailwren.extraction.records.matching import CERTAIN, same
from mailwren.extraction.records.ontology import READY, extended
from mailwren.extraction.records.querying import program_for, question

TRIP_MAIL = 'project_name(_P, "Harbour Park"), trip_project(_T, _P), about(M, _T)'


def invoice(number, total="11.90", sender="Kiln Works <pay@kiln.example>", day=0):
    body = f"Invoice number: {number}\nInvoice date: 1 March 2021\n\nTotal: EUR {total}"
    return letter(f"Invoice {number}", body, sender, day)


def invoices(mailwren, *options):
    return {row["values"]["number"]: row for row in mailwren.json("records", "invoice", "--all", *options)}


@pytest.fixture
def mailbox(tmp_path):
    return Mailbox(tmp_path / "Mail")


@pytest.fixture
def business(mailwren, mailbox):
    deliver_business_mail(mailbox.root, datetime(2021, 2, 1, 12, tzinfo=UTC))
    mailwren.read(mailbox)
    return mailwren


def test_a_period_lists_invoices_by_their_own_date_and_reads_no_other_mail(mailwren, mailbox):
    deliver_business_mail(mailbox.root, datetime(2021, 2, 1, 12, tzinfo=UTC))
    mailbox.put("INBOX", invoice("K-1001", day=900))
    mailbox.put("INBOX", letter("Hello", day=-20))
    mailwren.read(mailbox)
    assert set(invoices(mailwren, "--period", "January 2021")) == {"RE-7730", "LA-90417"}
    [reminded] = invoices(mailwren, "--period", "2020").values()
    assert (reminded["values"]["gross"], reminded["values"]["kind"]) == ("144.00", "invoice")
    assert len(reminded["messages"]) == 2
    with Home(mailwren.home) as home:
        assert home.db.value("SELECT count(*) FROM frames") == 7
    assert "ends before" in mailwren.refuses("records", "invoice", "--period", "2022..2021")
    assert "invoice" in mailwren.refuses("records", "invioce")


def test_bookings_join_a_trip_and_a_project_and_answers_are_kept(business):
    hotel, flight = sorted(business.json("records", "trip"), key=lambda row: row["values"]["reference"])
    assert (flight["values"]["start"][:16], len(flight["messages"])) == ("2021-02-22T09:15", 2)
    assert [link["other"]["title"] for link in flight["links"]] == ["Lark Air LA-90417"]
    business("records", "add", "project", "Name=Harbour Park")
    assert [round(row["probability"], 1) for row in business.json("records", "query", TRIP_MAIL)] == [0.6] * 3
    for asked in business.json("records", "questions"):
        business("records", "answer", asked["id"], "Yes")
    [trip] = business.json("records", "trip")
    assert (trip["values"]["total"], trip["values"]["start"][:16]) == ("674.00", "2021-02-22T09:15")
    assert [row["probability"] > 0.98 for row in business.json("records", "query", TRIP_MAIL)] == [True] * 4
    assert business.json("records", "show", hotel["id"])["record"]["id"] == trip["id"]
    [event] = icalendar.Calendar.from_ical(business("records", "export", "trip", "--format", "ics")).events
    assert event.start == datetime(2021, 2, 22, 9, 15)

    business("records", "split", trip["id"], hotel["messages"][0])
    business("records", "link", "harbour park", trip["id"], "--remove")
    assert len(business.json("records", "trip")) == 2
    assert business.json("records", "questions") == business.json("records", "query", TRIP_MAIL) == []


def test_a_correction_survives_a_new_extraction_and_the_trash(mailwren, mailbox, tmp_path):
    mailbox.put("INBOX", raw := invoice("K-1001"))
    mailbox.put("Junk", invoice("K-666"))
    mailwren.read(mailbox)
    [record] = [row["id"] for row in invoices(mailwren).values()]
    evidence = {one["attribute"]: one for one in mailwren.json("records", "show", record)["evidence"]}
    assert evidence["gross"]["excerpt"] == "Total: EUR 11.90"
    mailwren("records", "correct", record, "Gross=-1.234,50 €", "vendor==SUM(A1)", "due=3.4.2021")
    assert "two ways" in mailwren.refuses("records", "correct", record, "gross=1.234")

    with Home(mailwren.home) as home:
        home.db.run("UPDATE frames SET reading = replace(reading, 'K-1001', 'K-1002')")
    assert invoices(mailwren)["K-1002"]["id"] == record
    mailbox.move(raw, "Trash")
    mailwren("sync")
    assert invoices(mailwren) == {}
    mailbox.move(raw, "INBOX")
    mailwren("sync")
    mailwren("records", "export", "invoice", "--to", path := tmp_path / "out.csv")
    [row] = csv.DictReader(io.StringIO(path.read_text("utf-8-sig")))
    assert (row["id"], row["gross"], row["vendor"], row["due"]) == (record, "-1234.50", "'=SUM(A1)", "2021-04-03")
    assert "exists" in mailwren.refuses("records", "export", "invoice", "--to", path)
    mailwren("records", "reset", record, "gross")
    assert invoices(mailwren)["K-1002"]["values"]["gross"] == "11.90"

    mailwren("records", "dismiss", record)
    assert (invoices(mailwren), list(invoices(mailwren, "--dismissed"))) == ({}, ["K-1002"])
    mailbox.path_of(raw).unlink()
    mailwren("sync")
    with Home(mailwren.home) as home:
        assert home.db.rows("SELECT * FROM record_frames") == []


def test_the_command_gets_each_new_record_once_and_no_backlog(mailwren, mailbox, tmp_path):
    def fresh(raw):
        return raw.replace(b"Date: ", f"Date: {format_datetime(datetime.now(UTC))}\nX-Was: ".encode(), 1)

    mailbox.put("INBOX", fresh(invoice("K-1001")))
    mailwren.read(mailbox)
    log, script = tmp_path / "log", tmp_path / "keep.py"
    script.write_text(f"import sys; open({str(log)!r}, 'a').write(sys.stdin.read())")
    mailwren("records", "on-new", f'"{sys.executable}" -S "{script}"', "--concept", "invoices")
    for raw in (fresh(invoice("K-1001")), fresh(invoice("K-1002", "5.00")), invoice("K-0999", "7.00")):
        mailbox.put("INBOX", raw)
    mailwren("watch", "--once")
    mailbox.put("INBOX", fresh(invoice("K-1002", "5.00")))
    other = Mailbox(tmp_path / "Other")
    other.put("INBOX", fresh(invoice("K-2001", "8.00")))
    mailwren.read(other)
    invoices(mailwren, "--period", "all")
    mailwren("watch", "--once")
    other.put("INBOX", fresh(invoice("K-2002", "9.00")))
    mailwren("watch", "--once")
    assert [json.loads(line)["values"]["number"] for line in log.read_text().splitlines()] == ["K-1002", "K-2002"]


def test_the_owner_extends_the_ontology_and_templates_become_concepts(business):
    invoices(business)
    (business.home / "ontology.toml").write_bytes(
        '\ufeffrules = "0.5 dear(I) :- invoice_gross(I, G), G > 1000."\r\n[Budget.attributes]\r\nbill = "text"\r\n'
        '[invoice.relations]\r\nbudget = "budget by number = bill"\r\n'.encode()
    )
    business("records", "add", "budget", "bill=re 7730")
    [row] = business.json("records", "query", "dear(I), invoice_budget(I, _B), invoice_number(I, N)")
    assert (row["N"], round(row["probability"], 1)) == ("RE-7730", 0.5)

    with Home(business.home) as home:
        frames = [Frame("Lab Result", {"Test": [Value(name)]}) for name in ("iron", "zinc")]
        take_frames(home, "Lab Result", {"Test": Slot("text")}, {1: frames})
        before = business.json("records", "lab-results")
        take_frames(home, "Lab Result", {"Test": Slot("text")}, {1: frames[::-1][:1]})
        assert business.json("records", "lab result") == [row for row in before if row["title"] == "zinc"] != []
        drop_template(home, "Lab Result")
    assert "no concept" in business.refuses("records", "lab result")


def record_of(concept, sender="a@shop.example", **values):
    frame = Frame(concept, {name: [Value(value)] for name, value in values.items()})
    return combine(0, READY[concept], [Mention(1, "2021-03-01", sender, frame)])


@pytest.mark.parametrize(
    ("other", "outcome"),
    [
        ({"number": "re-1", "vendor": "Kiln Works GmbH"}, "joined"),
        ({"number": "RE 1", "vendor": "Pots Ltd", "gross": "3.00"}, "apart"),
        ({"number": "RE 1", "vendor": "Kiln Works", "kind": "credit note"}, "apart"),
        ({"number": "RE 2", "vendor": "Kiln Works", "gross": "9.00"}, "apart"),
        ({"vendor": "Kiln Works", "gross": "9.00", "kind": "reminder"}, "asked"),
    ],
)
def test_invoices_are_one_only_if_number_and_vendor_agree(other, outcome):
    match = same(record_of("invoice", number="RE 1", vendor="Kiln Works", gross="9.00"), record_of("invoice", **other))
    assert ("apart" if not match else "joined" if match.probability >= CERTAIN else "asked") == outcome


def test_whatever_is_typed_is_read_or_refused():
    pieces = ["1", "03", "2027", "99999", ".", ",", "-", "/", ":", " ", "%", "€", "March", "T", "\n", "?-", "(", ")"]
    pieces += ["trip", "X", '"', "[", "]", "=", "[a.attributes]\n", "b=", '"text"', "[trip]\n", "relations=", "date="]
    chance = random.Random(1)
    slots = [Slot(kind) for kind in ("amount", "date", "time", "currency", "vat", "attachment")]
    readers = [lambda text, slot=slot: json.dumps(read_values(slot, text)) for slot in slots]
    readers += [lambda text: extended(READY, text), lambda text: program_for(READY, "", *question(text))]
    refused = 0
    for _ in range(400):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 6)))
        for read in readers:
            try:
                read(text)
            except MailwrenError:
                refused += 1
    assert 0 < refused < 400 * len(readers)


def test_pages_show_and_change_records_but_set_no_command(business, serve):
    record = invoices(business)["LA-90417"]["id"]
    app = serve()
    assert app.ask("/api/records/correct", {"id": record, "attribute": "vendor", "value": "<b>Lark"}).status == 200
    assert app.ask("/api/records/add", {"concept": "project", "value.name": "Harbour Park"}).status == 200
    for path in ("/records?period=2021", f"/record/{record}"):
        assert "&lt;b&gt;Lark" in app.ask(path).text
    assert "Harbour Park" in app.ask("/records/questions").text
    assert "no predicate" in app.ask("/records/query?query=trop(T)").text
    assert "LA-90417" in app.ask("/api/records/export?concept=invoice").text
    assert "unknown type" in app.ask("/api/records/ontology", {"text": '[a.attributes]\nb = "x"'}).json()["error"]
    assert app.ask("/api/records/ontology", {"text": '[pet.attributes]\nname = "text"'}).json()[-1]["name"] == "pet"
    assert "[pet.attributes]" in app.ask("/records/ontology").text
    assert not [path for path in app.ask("/api/openapi.json").json()["paths"] if "records/on-new" in path]


def test_a_reminder_without_a_number_is_asked_about_once(mailwren, mailbox):
    mailbox.put("INBOX", invoice("K-1001"))
    mailbox.put("INBOX", invoice("K-1002", "5.00"))
    mailwren.read(mailbox)
    invoices(mailwren)
    mailwren("records", "add", "invoice", "kind=Reminder", "vendor=kiln works", "gross=11,90", "date=2021-04-01")
    [asked] = mailwren.json("records", "questions")
    assert asked["target"]["title"] == "Kiln Works K-1001"
    mailwren("records", "answer", asked["id"], "no")
    mailwren("records", "correct", asked["record"]["id"], "date=2021-04-02")
    assert mailwren.json("records", "questions") == []
