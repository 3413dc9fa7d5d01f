"""The plain forms of amounts, rates and times, from the notations that programs write."""

import re
from datetime import datetime
from decimal import Decimal

_ISO = re.compile(
    r"(\d{4})-?(\d\d)-?(\d\d)(?:[T ](\d\d?):?(\d\d)(?::?\d\d(?:\.\d+)?)? ?(?:(Z)|([+-])(\d\d?):?(\d\d)?)?)?", re.ASCII
)


def amount_text(amount: Decimal) -> str:
    """
    >>> amount_text(Decimal("12.5")), amount_text(Decimal("-0")), amount_text(Decimal("1.005"))
    ('12.50', '0.00', '1.005')
    """
    cents = f"{amount + 0:.2f}"
    return cents if Decimal(cents) == amount else f"{amount.normalize():f}"


def decimal_text(text: str) -> str | None:
    is_decimal = re.fullmatch(r"[+-]?(?:\d{1,15}(?:\.\d{0,10})?|\.\d{1,10})", text, re.ASCII)
    return amount_text(Decimal(text)) if is_decimal else None


def rate_text(rate: str | Decimal) -> str:
    return f"{Decimal(rate).normalize():f}"


def iso_time(text: str) -> str | None:
    """
    >>> iso_time("2017-06-15T14:00:00+0:00"), iso_time("20180305"), iso_time("2018-02-30")
    ('2017-06-15T14:00:00+00:00', '2018-03-05', None)
    """
    if not (found := _ISO.match(text)):
        return None
    year, month, day, hour, minute, utc, sign, hours, minutes = found.groups()
    zone = "Z" if utc else f"{sign}{hours:0>2}:{minutes or '00'}" if sign else ""
    try:
        moment = datetime.fromisoformat(f"{year}-{month}-{day}" + (f"T{hour:0>2}:{minute}{zone}" if hour else ""))
    except ValueError:
        return None
    return moment.isoformat() if hour else moment.date().isoformat()


def iso_date(text: str) -> str | None:
    return (iso_time(text) or "")[:10] or None
