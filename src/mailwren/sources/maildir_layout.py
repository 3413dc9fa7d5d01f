"""How a Maildir tree names its folders: Maildir++ with dots, or nested directories."""

import os
import re
import unicodedata
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from mailwren.sources.files import readable, walk
from mailwren.sources.protocol import FolderError

PARTS = ("new", "cur", "tmp")
ROOT = "."
_MBSYNC_FILES = (".mbsyncstate", ".uidvalidity", ".isyncuidmap.db")
_NOT_PORTABLE = re.compile(r'[\x00-\x1f\x7f\\:*?"<>|]|^[. ]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)$', re.IGNORECASE)


def is_maildir(path: Path) -> bool:
    """Copies and archives drop empty directories, so one of cur and new will do."""
    if os.path.exists(f"{path}.msf"):
        return False  # Thunderbird's own kind, which it does not share with other writers
    return _holds_mail(f"{path}/cur") or (_holds_mail(f"{path}/new") and os.path.isdir(f"{path}/tmp"))


def _holds_mail(part: str) -> bool:
    return os.path.isdir(part) and not os.path.isdir(f"{part}/cur")


def find_maildirs(root: Path) -> list[str]:
    """Every Maildir at or below the root, as a relative path."""
    found = []
    for path, subdirectories, _ in walk(root):
        if is_maildir(path):
            found.append(path.relative_to(root).as_posix())
            subdirectories[:] = [name for name in subdirectories if name not in PARTS]
    return found


def folder_name(relative: str) -> str:
    """The name that a mail program shows for a directory.

    >>> folder_name(".Projekte.B&APw-ro"), folder_name("Projects/R&D"), folder_name("Work/.Tax"), folder_name(".")
    ('Projekte/Büro', 'Projects/R&D', 'Work/Tax', 'INBOX')
    """
    if relative == ROOT:
        return "INBOX"
    levels: list[str] = []
    for directory in readable(relative).split("/"):
        if directory.startswith("."):  # KMail keeps a folder's children in ".Name.directory"
            levels += filter(None, directory.removesuffix(".directory").split("."))
        else:
            levels.append(directory)
    return unicodedata.normalize("NFC", "/".join(map(decoded_level, levels)))


def decoded_level(level: str) -> str:
    """From IMAP's modified UTF-7, where it is that."""
    if not re.search(r"&[A-Za-z0-9+,]*-", level) or not level.isascii():
        return level
    from imapclient import imap_utf7

    try:
        name = str(imap_utf7.decode(level.encode()))
    except UnicodeError:
        return level
    return name if _encoded(name) == level else level


def _encoded(level: str) -> str:
    from imapclient import imap_utf7

    return str(imap_utf7.encode(level).decode())


def is_portable(level: str) -> bool:
    """Whether every system allows a directory of this name."""
    return bool(level) and not _NOT_PORTABLE.search(level)


def directory_for(name: str, existing: Sequence[str]) -> str:
    """The relative path for a new folder, in the layout and encoding of the existing ones."""
    levels = name.split("/")
    below_root = [relative for relative in existing if relative != ROOT]
    dotted = ROOT in existing and (not below_root or any(relative.startswith(".") for relative in below_root))
    for level in levels:
        if not is_portable(level) or (level.lower() in PARTS and not dotted):
            raise FolderError(f'"{name}" cannot be the name of a Maildir folder', "Choose a plainer name")
        if dotted and "." in level:
            raise FolderError("A dot separates the levels of folders in this Maildir", "Choose a name without one")
    uses_utf7 = any(decoded_level(relative) != relative for relative in below_root)
    if uses_utf7 or (dotted and all(relative.isascii() for relative in below_root)):
        levels = [_encoded(level) for level in levels]
    return "." + ".".join(levels) if dotted else "/".join(levels)


def is_synchronised(path: Path) -> bool:
    """Whether mbsync or offlineimap keeps this folder: both put the server's UID in each file name."""
    if any(os.path.exists(f"{path}/{name}") for name in _MBSYNC_FILES):
        return True
    for part in (f"{path}/cur", f"{path}/new"):
        if os.path.isdir(part):
            with os.scandir(part) as files:
                if any(",U=" in file.name for file in islice(files, 200)):
                    return True
    return False
