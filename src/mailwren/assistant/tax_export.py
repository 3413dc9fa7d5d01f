"""A period's invoices for the tax adviser: each original under a telling name, and one table."""

import hashlib
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import tee
from pathlib import Path
from typing import IO

from mailwren.assistant.attachments import save_new, saving_folder
from mailwren.assistant.home import Home
from mailwren.assistant.originals import Missing, Original, Originals
from mailwren.assistant.records.loading import load
from mailwren.assistant.records.reading import Span, catch_up, listed_ids, span_of
from mailwren.assistant.records.viewing import is_open
from mailwren.documents.names import safe_names
from mailwren.errors import MailwrenError
from mailwren.extraction.records.combining import Record
from mailwren.extraction.records.ontology import READY, SAME
from mailwren.extraction.tax.lines import Line, Total, documents, file_stem, lines_of, totals_of
from mailwren.extraction.tax.workbook import workbook
from mailwren.mail.content import attachment_parts
from mailwren.mail.subjects import is_forward
from mailwren.search.periods import Period
from mailwren.store import addresses, messages
from mailwren.store import records as store

_REMINDED_WITHIN = timedelta(weeks=8)
_QUARTER = re.compile(r"(?i)(\d{4})[-/ ]?q([1-4])|q([1-4])[-/ ]?(\d{4})")
_WHOLE_MESSAGE = 0
_PICTURES = {"image/jpeg": "jpg", "image/png": "png", "image/tiff": "tif", "image/heic": "heic", "image/gif": "gif"}

_Keep = Callable[[Iterator[str], bytes], str]
"""Saves a file under the first of the names that is free, and returns that name."""


@dataclass(frozen=True)
class TaxReport:
    period: str
    name: str
    """Of the table and the archive, without an ending."""
    lines: list[Line]
    totals: list[Total]
    table: str | None = None
    """Where the workbook was saved."""


def tax_span(home: Home, typed: str) -> Span:
    """As for any records, and also a quarter: `2026-Q3` or `Q3 2026`."""
    if not typed.strip():
        raise MailwrenError("No period is given", "Write it as 2026, 2026-Q3, 2026-07 or last-month")
    if quarter := _QUARTER.fullmatch(typed.strip()):
        year, last = quarter[1] or quarter[4], 3 * int(quarter[2] or quarter[3])
        typed = f"{year}-{last - 2:02}..{year}-{last:02}"
    return span_of(home, typed)


def span_to_read(span: Span) -> Span:
    """It begins earlier, so that a reminder finds its invoice of the period before."""
    first = max(span.period.first, date.min + _REMINDED_WITHIN) - _REMINDED_WITHIN
    return Span(Period(first, span.period.after), f"for tax {span.label}")


def tax_report(home: Home, span: Span) -> TaxReport:
    """Of the mail that has been read. It fetches and saves nothing."""
    return _report(home, span, _invoices(home, span))


def _invoices(home: Home, span: Span) -> dict[int, Record]:
    return load(home, listed_ids(home, READY["invoice"], span.period))


def _report(home: Home, span: Span, records: dict[int, Record]) -> TaxReport:
    me = addresses.own(home.db)
    sent = [one.message for record in records.values() for one in record.mentions if one.sender in me]
    forwarded = {number for number, one in messages.load(home.db, sent).items() if is_forward(one.subject)}
    lines = lines_of(list(records.values()), me, forwarded)
    by_record = {line.record: line for line in lines}
    for link in store.links(home.db, records):
        if link.relation == SAME and is_open(link):
            for own, other in ((link.record, link.target), (link.target, link.record)):
                if own in by_record:
                    by_record[own].checks["number"] = f"it may be the same invoice as r{other}"
    name = "invoices_" + ("_".join(re.findall(r"\d{4}-\d\d-\d\d", span.label)) or "all")
    return TaxReport(span.label, name, lines, totals_of(lines))


def export_to_folder(home: Home, span: Span, folder: Path) -> TaxReport:
    """A file that an earlier export left there is used again, and none is overwritten."""
    folder = saving_folder(folder)

    def keep(names: Iterator[str], content: bytes) -> str:
        tried, names = tee(names)
        while (path := folder / next(tried)).is_file():
            if path.stat().st_size == len(content) and path.read_bytes() == content:
                return path.name
        return save_new(folder, names, content).name

    report = _export(home, span, keep)
    return replace(report, table=str(folder / report.table)) if report.table else report


def export_to_archive(home: Home, span: Span, file: IO[bytes]) -> TaxReport:
    """As a ZIP file, whose names also differ where letter case does not count."""
    taken: set[str] = set()
    with zipfile.ZipFile(file, "w") as archive:

        def keep(names: Iterator[str], content: bytes) -> str:
            name = next(one for one in names if one.casefold() not in taken)
            taken.add(name.casefold())
            archive.writestr(name, content)
            return name

        return _export(home, span, keep)


def _export(home: Home, span: Span, keep: _Keep) -> TaxReport:
    catch_up(home, ["invoice"], span_to_read(span).period)
    records = _invoices(home, span)
    report = _report(home, span, records)
    if not report.lines:
        return report
    _keep_originals(home, [(line, records[line.record]) for line in report.lines], keep)
    return replace(report, table=keep(safe_names(f"{report.name}.xlsx", ""), workbook(report.lines)))


def _places(record: Record) -> list[tuple[int, int]]:
    """Messages with the number of an attachment. Of an invoice in the text, the message is the original."""
    if not (mentions := documents(record)):
        return []
    if "original" in record.corrected:
        return [(mentions[0].message, number) for number in record.all("original")]
    attached = [(one.message, number) for one in mentions for number in one.frame.all("original")]
    in_the_text = record.get("kind") not in ("link only", "reminder")
    return attached or [(mentions[0].message, _WHOLE_MESSAGE)] * in_the_text


def _keep_originals(home: Home, invoices: Sequence[tuple[Line, Record]], keep: _Keep) -> None:
    wanted: dict[int, list[tuple[Line, int]]] = defaultdict(list)
    for line, record in invoices:
        for message, number in _places(record):
            wanted[message].append((line, number))
    kept: set[tuple[int, bytes]] = set()
    causes: dict[int, str] = {}
    with closing(Originals(home)) as originals:
        for done, (message, found) in enumerate(originals.read(list(wanted))):
            home.progress("Saving originals", done, len(wanted))
            for line, number in wanted[message]:
                if isinstance(found, Missing):
                    causes[line.record] = f"message {message} cannot be read, as {found.cause}"
                    continue
                ending, content = _document(found, number)
                if content and (mark := (line.record, hashlib.sha256(content).digest())) not in kept:
                    kept.add(mark)
                    line.files.append(keep(safe_names(f"{file_stem(line)}.{ending}", ""), content))
    for line in (line for line, _ in invoices if not line.files and (line.record in causes or not line.to_do)):
        line.to_do.append(f"Add the original: {causes.get(line.record, 'no mail holds it')}")


def _document(original: Original, number: int) -> tuple[str, bytes]:
    """The ending is never the sender's choice, so that a double click runs nothing."""
    if number == _WHOLE_MESSAGE:
        return "eml", original.raw
    for attachment, part in attachment_parts(original.root)[number - 1 : number]:
        if b"%PDF-" in part.content[:1024]:
            return "pdf", part.content
        kind, name = attachment.content_type, attachment.filename.lower()
        named = re.search(r"\.(pdf|xml|jpe?g|png|tiff?|heic|gif)$", name)
        return named[1] if named else "xml" if kind.endswith("/xml") else _PICTURES.get(kind, "bin"), part.content
    return "", b""
