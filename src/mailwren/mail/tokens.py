"""Text to words, in any script."""

import re
from itertools import filterfalse

from mailwren.mail.folding import normalized
from mailwren.mail.scripts import CJK
from mailwren.mail.subjects import MARKS

# Python's \w leaves out combining marks, which are the vowels of Indic scripts and Thai.
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e"
_WORD = re.compile(f"(?:[^\\W_]+|[{_MARKS}]+)+")
_CJK_RUN = re.compile(f"([{CJK}]+)")
_ASCII_FOLDING = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256)).lower()
_MARKING = bytes(range(128)).ljust(256, b"!")
_PLAIN_STRETCH = re.compile(rb" (?:[^!]{40}|[^!]*+\Z)")
_REFERENCE = re.compile(r"(?<![a-z0-9])[a-z0-9]{1,20}+(?:[-/._][a-z0-9]{1,20}){1,5}")
WEB_ADDRESS = re.compile(r"(?:https?://|www\.)[^\s<>|,;\])]*[^\s<>|,;.\])]")
_DIGIT = re.compile(r"\d")
_JOINER = re.compile(r"[/._]")
_REPLY_MARKS = re.compile(
    rf"(?:\s*(?:{MARKS})"
    r"\s*(?:\[\d+\])?\s*[:：]|\s*\[[^\]]{1,40}\](?=\s*\w{2,4}\s*[:：]))+\s*",
    re.IGNORECASE,
)


def words(text: str) -> list[str]:
    """The words in order and in lower case. Chinese, Japanese and Korean give overlapping pairs of characters.

    >>> words("Grüße, 发票号码 42!")
    ['grüsse', '发票', '票号', '号码', '42']
    """
    return spaced_words(text).split()


def spaced_words(text: str) -> str:
    """`words` as one text, with spaces between them."""
    spaced = text.replace("\xa0", " ").encode(errors="replace").translate(_ASCII_FOLDING)
    if spaced.isascii():
        return spaced.decode()
    # Most of even such a text is plain, and folding and the patterns are slow.
    marked, position = spaced.translate(_MARKING), 0
    pieces: list[bytes] = []
    while (found := marked.find(b"!", position)) >= 0:
        start = max(marked.rfind(b" ", position, found), position)
        end = stretch.start() if (stretch := _PLAIN_STRETCH.search(marked, found)) else len(marked)
        pieces += spaced[position:start], " ".join(_words_of_any_script(_folded(spaced[start:end].decode()))).encode()
        position = end
    return b" ".join([*pieces, spaced[position:]]).decode()


def _words_of_any_script(folded: str) -> list[str]:
    found: list[str] = []
    for number, piece in enumerate(_CJK_RUN.split(folded)):
        if number % 2:
            found += [piece[at : at + 2] for at in range(max(len(piece) - 1, 1))]
        else:
            found += _WORD.findall(piece)
    return found


def references(text: str) -> list[str]:
    """Case, order and invoice numbers that `words` would take apart, whatever joins their parts.

    >>> references("Matter 2024/0173, follow-up to INV-88")
    ['2024-0173', 'inv-88']
    """
    if not _DIGIT.search(text):
        return []
    # The pattern is slow, so it is spared the plain words.
    others = " ".join(filterfalse(str.isalpha, _folded(text).split()))
    return [_JOINER.sub("-", found) for found in _REFERENCE.findall(others) if _DIGIT.search(found)]


def bare_subject(subject: str) -> str:
    """The subject without the marks that replying and forwarding put before it.

    >>> bare_subject("AW: Fwd: Budget")
    'Budget'
    """
    marks = _REPLY_MARKS.match(subject)
    return subject[marks.end() :] if marks else subject


def _folded(text: str) -> str:
    return normalized(text).casefold()
