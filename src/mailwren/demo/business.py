"""Made-up invoices, and a trip with its booking, a change, a hotel and an invoice."""

from datetime import datetime, timedelta
from pathlib import Path

from mailwren.demo import OWNER
from mailwren.demo.letters import Letter, create_folder, deliver
from mailwren.mail.message import Address

_AIRLINE = Address("bookings@lark-air.example", "Lark Air")
_HOTEL = Address("desk@hotel-miradouro.example", "Hotel Miradouro")
_PRINTER = Address("accounts@inkwell-print.example", "Inkwell Print Ltd")
_NURSERY = Address("rechnung@baumschule-lindner.example", "Baumschule Lindner GmbH")

_FLIGHT = """Booking reference: LK7Q2M
Passenger: Robin Hale
Cost centre: Harbour Park

Flight LK 482 from Manchester (MAN) to Lisbon (LIS)
Departure: {out:%d %B %Y}, {hour}

Flight LK 487 from Lisbon (LIS) to Manchester (MAN)
Departure: {back:%d %B %Y}, 18:20

Total: EUR 284.00"""
_STAY = """Your reservation is confirmed.

Confirmation number: 55021873
Hotel: Hotel Miradouro, Lisbon
Check-in: {out:%d %B %Y}
Check-out: {back:%d %B %Y}

Total: EUR 390.00"""
_FARE = """Invoice number: LA-90417
Invoice date: {day:%d %B %Y}
Booking reference: LK7Q2M

Total: EUR 284.00"""
_PRINTS = """Invoice number: INV-2041
Invoice date: {day:%d %B %Y}

Site plans, A1, in colour
Subtotal: EUR 120.00
VAT 20%: EUR 24.00
Total: EUR 144.00"""
_REMINDER = "This is a payment reminder.\n\nInvoice number: INV-2041\nAmount due: EUR 144.00"
_MOVED = """Inkwell Print is now based in Leeds. Inkwell Print was acquired by Quill Holdings in the spring.
Please send your plans to Nina Brandt at Inkwell Print."""
_TREES = """Rechnungsnummer: RE-7730
Rechnungsdatum: {day:%d.%m.%Y}

12 Winterlinden, Hochstamm
Nettobetrag: 2.160,00 €
MwSt. 7%: 151,20 €
Gesamtbetrag: 2.311,20 €"""


def deliver_business_mail(root: Path, now: datetime) -> None:
    create_folder(root / "Archive")
    mail = [
        (35, _PRINTER, "Invoice INV-2041", _PRINTS, ""),
        (20, _AIRLINE, "Your booking LK7Q2M is confirmed", _FLIGHT, "07:40"),
        (19, _HOTEL, "Your reservation in Lisbon", _STAY, ""),
        (12, _NURSERY, "Ihre Rechnung RE-7730", _TREES, ""),
        (9, _AIRLINE, "Your booking LK7Q2M has changed", _FLIGHT, "09:15"),
        (8, _AIRLINE, "Your invoice LA-90417", _FARE, ""),
        (6, _PRINTER, "We have moved", _MOVED, ""),
        (3, _PRINTER, "Payment reminder: invoice INV-2041", _REMINDER, ""),
    ]
    for age, sender, subject, form, hour in mail:
        day = now.replace(microsecond=0) - timedelta(age)
        text = form.format(day=day, hour=hour, out=now + timedelta(21), back=now + timedelta(24))
        letter = Letter(f"b{age}@{sender.domain}", day, sender, (OWNER,), subject, text, delivered_to=OWNER.address)
        deliver(letter, root / "Archive", "S")
