"""A period's invoices for the tax adviser: a look at them, and the download."""

from datetime import date
from typing import IO

from fastapi import APIRouter
from fastapi.responses import Response

from mailwren.assistant.records.entering import settle
from mailwren.assistant.tax_export import TaxReport, export_to_archive, span_to_read, tax_report, tax_span
from mailwren.errors import MailwrenError
from mailwren.web.context import Context
from mailwren.web.downloads import FILE, written_download
from mailwren.web.records import reading_job, records_view

router = APIRouter()


def _usual_periods(today: date) -> list[str]:
    year, quarter = divmod(today.year * 4 + (today.month - 1) // 3 - 1, 4)
    return ["last-month", f"{year}-Q{quarter + 1}", str(today.year - 1), str(today.year)]


@router.get("/records/tax", include_in_schema=False)
def tax_page(context: Context, period: str = "") -> Response:
    usual = _usual_periods(date.today())
    period = period.strip() or usual[1]
    with context.open() as home:
        report = job = problem = None
        try:
            span = tax_span(home, period)
            job = reading_job(context, home, ["invoice"], span_to_read(span))
            report = None if job.running or job.error else tax_report(home, span)
        except MailwrenError as error:
            problem = str(error)
        state = {"period": period, "usual": usual, "report": report, "job": job, "problem": problem}
        return records_view(home, "records_tax.html", **state)


@router.get("/api/tax")
def get_tax_report(context: Context, period: str) -> TaxReport:
    """The lines and totals of a period's invoices, from the mail that has been read."""
    with context.open() as home:
        settle(home)
        return tax_report(home, tax_span(home, period))


@router.get("/api/tax/archive", response_class=Response, responses=FILE)
def get_tax_archive(context: Context, period: str) -> Response:
    """A ZIP file of the period's original invoices and their table."""
    with context.open() as home:

        def write(file: IO[bytes]) -> str:
            report = export_to_archive(home, tax_span(home, period), file)
            if not report.lines:
                raise MailwrenError(f"No invoice {report.period} was found", "Choose another period")
            return f"{report.name}.zip"

        return written_download(home.folder, write)
