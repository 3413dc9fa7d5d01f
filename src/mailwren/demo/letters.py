"""Writing a made-up message as bytes, and putting it into a Maildir."""

import os
from base64 import b64encode, encodebytes
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from email.utils import format_datetime, formataddr
from hashlib import sha256
from html import escape
from pathlib import Path

from mailwren.mail.message import Address

_FLAG_SEPARATOR = "!" if os.name == "nt" else ":"
# At up to four bytes a letter, this keeps an encoded word within its 75 characters.
_LETTERS_PER_WORD = 11


@dataclass(frozen=True, slots=True)
class Letter:
    message_id: str
    date: datetime
    sender: Address
    to: tuple[Address, ...]
    subject: str
    text: str
    cc: tuple[Address, ...] = ()
    references: tuple[str, ...] = ()
    list_address: str = ""
    delivered_to: str = ""
    """Empty for mail that the owner sent."""
    html: bool = False
    """Whether it is a mailing in HTML, with no plain version."""
    attachment: tuple[str, bytes] | None = None
    """The name and content of a PDF file."""

    @property
    def thread(self) -> tuple[str, ...]:
        """The references of an answer to it."""
        return (*self.references, self.message_id)

    @property
    def reply_subject(self) -> str:
        return "Re: " + self.subject.removeprefix("Re: ")

    @property
    def quoted(self) -> str:
        lines = "> " + self.text.rstrip().replace("\n", "\n> ")
        return f"{self.sender.name}, {self.date:%Y-%m-%d %H:%M}:\n{lines}"


def create_folder(folder: Path) -> None:
    for name in ("cur", "new", "tmp"):
        (folder / name).mkdir(parents=True, exist_ok=True)


def deliver(letter: Letter, folder: Path, flags: str) -> None:
    """Store the letter with the given Maildir flags; with none, it is new."""
    moment = letter.date.timestamp()
    name = f"{moment:.0f}.{sha256(letter.message_id.encode()).hexdigest()[:16]}.demo"
    path = folder / (f"cur/{name}{_FLAG_SEPARATOR}2,{flags}" if flags else f"new/{name}")
    path.write_bytes(compose(letter))
    os.utime(path, (moment, moment))


def compose(letter: Letter) -> bytes:
    # Building an EmailMessage instead would take most of the time of writing a mailbox.
    date = format_datetime(letter.date)
    hop = f"from mail.{letter.sender.domain} by mx.example.org with ESMTPS;\n\t{date}"
    fields = {
        "Delivered-To": letter.delivered_to,
        "Received": letter.delivered_to and hop,
        "Date": date,
        "From": _mailboxes((letter.sender,)),
        "To": _mailboxes(letter.to),
        "Cc": _mailboxes(letter.cc),
        "Subject": _encoded(letter.subject),
        "Message-ID": f"<{letter.message_id}>",
        "In-Reply-To": letter.references and f"<{letter.references[-1]}>",
        "References": "\n ".join(f"<{reference}>" for reference in letter.references),
        "List-Id": letter.list_address and f"<{letter.list_address.replace('@', '.')}>",
        "List-Post": letter.list_address and f"<mailto:{letter.list_address}>",
        "List-Unsubscribe": letter.html and f"<https://{letter.sender.domain}/unsubscribe>",
        "MIME-Version": "1.0",
    }
    return ("".join(f"{name}: {value}\n" for name, value in fields.items() if value) + _content(letter)).encode()


def _mailboxes(people: tuple[Address, ...]) -> str:
    return ",\n ".join(formataddr((person.name, person.address)) for person in people)


def _encoded(text: str) -> str:
    if text.isascii():
        return text
    pieces = (text[start : start + _LETTERS_PER_WORD] for start in range(0, len(text), _LETTERS_PER_WORD))
    return "\n ".join(f"=?utf-8?b?{b64encode(piece.encode()).decode()}?=" for piece in pieces)


def _content(letter: Letter) -> str:
    subtype, body = ("html", _page(letter.text)) if letter.html else ("plain", letter.text)
    text = f"Content-Type: text/{subtype}; charset=utf-8\nContent-Transfer-Encoding: 8bit\n\n{body}\n"
    if not letter.attachment:
        return text
    filename, data = letter.attachment
    return (
        f'Content-Type: multipart/mixed; boundary="=_part"\n\n--=_part\n{text}--=_part\n'
        f'Content-Type: application/pdf\nContent-Disposition: attachment; filename="{filename}"\n'
        f"Content-Transfer-Encoding: base64\n\n{encodebytes(data).decode()}--=_part--\n"
    )


def _page(text: str) -> str:
    cell = '<tr><td style="padding:12px 24px;font:16px/1.5 Georgia,serif;color:#222"><p>{}</p></td></tr>\n'
    rows = "".join(cell.format(escape(paragraph)) for paragraph in text.split("\n\n"))
    return f'<html><head><style>p {{margin:0}}</style></head><body>\n<table width="600">\n{rows}</table></body></html>'


def pdf_of(lines: Sequence[str]) -> bytes:
    """One page of text. It has no table of offsets, which readers make for themselves."""
    shown = b" ".join(b"<%s> '" % line.encode("cp1252", "replace").hex().encode() for line in lines)
    content = b"BT /F 12 Tf 18 TL 72 770 Td %s ET" % shown
    return (
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F"
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>>>endobj\n"
        + b"4 0 obj<</Length %d>>stream\n%s\nendstream endobj\n" % (len(content), content)
        + b"trailer<</Root 1 0 R>>\n%%EOF\n"
    )
