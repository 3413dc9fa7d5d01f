"""Turning what the system and SQLite raise into a cause and a remedy."""

import errno
import sqlite3
from concurrent.futures import BrokenExecutor
from pathlib import Path

from mailwren.errors import MailwrenError


def damaged_store(store: Path, finding: object) -> MailwrenError:
    return MailwrenError(
        f"The store {store} is damaged ({finding})",
        "Your mail is untouched: run `mailwren restore BACKUP --replace`, or move that file away and start again",
    )


def explain(error: BaseException, store: Path) -> MailwrenError | None:
    """None for a fault in mailwren itself."""
    full = MailwrenError("The disk is full", "Nothing was lost: free some space and run the command again")
    if isinstance(error, MailwrenError):
        return error
    if isinstance(error, OSError):
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return full
        where = f"{error.filename}: " if error.filename else ""
        return MailwrenError(f"{where}{error.strerror or error}", "Check the path, its permissions and its disk")
    if isinstance(error, UnicodeEncodeError):
        return MailwrenError("An argument is not valid text", "Check the encoding of your terminal")
    if isinstance(error, RuntimeError) and "home directory" in str(error):  # from Path.expanduser
        return MailwrenError("A path starts with ~ and a name that is no user's", "For your own folder, write ~/")
    if isinstance(error, MemoryError | BrokenExecutor):
        return MailwrenError(
            "Memory ran out, or a worker process was killed", "Run it again, with `workers = 0` in the settings"
        )
    if isinstance(error, sqlite3.Error):
        if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_CORRUPT_VTAB:
            return MailwrenError(
                f"The search index in {store} is damaged", "Run `mailwren rebuild`, or restore a backup if that fails"
            )
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                return MailwrenError(f"The store {store} is locked by another program", "Close that and try again")
            case sqlite3.SQLITE_FULL:
                return full
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                return damaged_store(store, error)
            case sqlite3.SQLITE_IOERR | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
                return MailwrenError(
                    f"The store {store} cannot be used ({error})",
                    "Check that its disk is not full and that you may write there",
                )
    return None


def one_line(error: BaseException, store: Path = Path("store.sqlite3")) -> str:
    """For a program that goes on running. Of a fault in mailwren only the kind is told: its text may be secret."""
    return str(explain(error, store) or f"mailwren failed ({type(error).__name__}).")
