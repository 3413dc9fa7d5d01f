"""Which files in mailwren's folder are its own, and which are the owner's."""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from mailwren.assistant.home import STORE_NAME

REPLACED = "replaced"
"""The folder for what a restore has replaced."""
BACKUP_PREFIX = "mailwren-backup-"
MODEL_FOLDERS = re.compile(r"models|spam-\d+|priority-\d+")
_SCRATCH = ".mailwren-scratch-"
_ABANDONED_AFTER = 86_400
_CACHES = re.compile(rf"{MODEL_FOLDERS.pattern}|insights")
_SHARED_NAMES = {"models": re.compile(r"\d+-\w{8}"), "insights": re.compile(r"\d+(-methods)?\.json")}
"""Names that the owner may use too, where mailwren's folder holds other things; and what in them is ours."""
_NOT_THE_OWNERS = re.compile(
    rf"{_CACHES.pattern}|{re.escape(_SCRATCH)}.+|store\.sqlite3.*|locks|web\.json|watch\.log.*|plan-\d+\.txt"
    rf"|{REPLACED}|{BACKUP_PREFIX}.+\.zip"
)


def is_the_owners(name: str) -> bool:
    """Of an entry directly in the folder."""
    return not _NOT_THE_OWNERS.fullmatch(name)


def owners_files(folder: Path, without: Collection[Path]) -> Iterator[Path]:
    """A link to a file counts as that file. A link to a folder is not followed, nor a folder with another store."""
    for parent, folders, files in os.walk(folder):
        here = Path(parent)
        if here != folder and STORE_NAME in files:
            folders.clear()
            continue
        for names in (folders, files):
            wanted = [name for name in names if here != folder or is_the_owners(name)]
            names[:] = sorted(name for name in wanted if (here / name).resolve() not in without)
        yield from (here / name for name in files if (here / name).is_file())


def scratch(folder: Path) -> "tempfile.TemporaryDirectory[str]":
    """A private folder. One that a crash leaves behind holds mail, so it goes when a later one is made."""
    remove_scratch(folder, _ABANDONED_AFTER)
    return tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=folder, ignore_cleanup_errors=True)


def remove_scratch(folder: Path, idle_seconds: float = 0) -> None:
    for left in folder.glob(f"{_SCRATCH}*"):
        with suppress(OSError):
            if not idle_seconds or time.time() - left.stat().st_mtime > idle_seconds:
                shutil.rmtree(left)


def cache_folders(folder: Path) -> list[Path]:
    return [entry for entry in folder.iterdir() if _CACHES.fullmatch(entry.name) and entry.is_dir()]


def remove_caches(folder: Path) -> None:
    remove_scratch(folder)
    for cache in cache_folders(folder):
        ours = _SHARED_NAMES.get(cache.name)
        for entry in [one for one in cache.iterdir() if ours.fullmatch(one.name)] if ours else [cache]:
            with suppress(OSError):  # Windows keeps what another process has open
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
