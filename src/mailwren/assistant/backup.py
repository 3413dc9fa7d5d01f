"""A backup: one ZIP file with the store as of one moment, the models, and the owner's files."""

import json
import os
import shutil
import stat
import time
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from mailwren.assistant.home import STORE_NAME, Home
from mailwren.assistant.home_files import BACKUP_PREFIX, owners_files, scratch
from mailwren.assistant.reply_forms import forms_folder
from mailwren.errors import MailwrenError
from mailwren.sources.files import readable
from mailwren.store import accounts, copying
from mailwren.store.database import damage, open_database

FORMAT = 1
MANIFEST = "mailwren-backup.json"
LEARNED, SETTINGS, FILES = "learned", "settings", "files"
"""The archive's folders: models, what belongs beside the settings, and what belongs beside the store."""
_CHUNK = 1 << 20


@dataclass(frozen=True)
class Backup:
    path: str
    bytes: int
    accounts: list[str]
    files: list[str]


def backup_name() -> str:
    return f"{BACKUP_PREFIX}{time.strftime('%Y-%m-%d-%H%M%S')}.zip"


def back_up(home: Home, path: Path, *, overwrite: bool = False) -> Backup:
    """`path` is a file, or a folder if it has no ending. The file appears whole or not at all, for its owner alone."""
    path = path.expanduser().absolute()
    if not path.suffix and not path.exists() and path.parent.is_dir():
        path.mkdir(0o700)
    path = path / backup_name() if path.is_dir() else path
    if not path.parent.is_dir():
        raise MailwrenError(f"There is no folder {path.parent}", "Create it, or name another place")
    if path.exists() and not overwrite:
        raise MailwrenError(f"{path} exists already", "Choose another name, or add --overwrite")
    if path.exists() and not _is_backup(path):
        raise MailwrenError(f"{path} is not a backup, so it is not overwritten", "Choose another name")
    with scratch(path.parent) as folder:
        unfinished = Path(folder, path.name)
        unfinished.touch(0o600)
        with unfinished.open("wb") as file:
            files = write_backup(home, file, path, Path(folder))
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    return Backup(str(path), path.stat().st_size, [one.name for one in accounts.every(home.db)], files)


def _is_backup(path: Path) -> bool:
    """Office documents are ZIP files too."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return MANIFEST in archive.namelist()
    return False


def write_backup(home: Home, file: IO[bytes], *without: Path) -> list[str]:
    """Returns the names of the owner's files that are in it."""
    with scratch(home.folder) as folder:
        own = _own_files(home, without)
        scripts = [name for name, path in own.items() if path.stat().st_mode & stat.S_IXUSR]
        members = dict(_staged(home, Path(folder))) | own
        total, done = sum(path.stat().st_size for path in members.values()) // _CHUNK, 0
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "made_at": int(time.time()), "scripts": scripts}))
            for name, path in members.items():
                with path.open("rb") as source, archive.open(name, "w", force_zip64=True) as target:
                    while chunk := source.read(_CHUNK):
                        done += target.write(chunk)
                        home.progress("Writing the backup (MB)", done // _CHUNK, total)
    return [name.partition("/")[2] for name in own]


def _own_files(home: Home, without: tuple[Path, ...]) -> dict[str, Path]:
    mail = [Path(account.address) for account in accounts.every(home.db)]
    left_out = {path.resolve() for path in (*without, *mail)}
    found = {}
    for folder in dict.fromkeys([home.folder, home.settings_path.parent]):
        for path in owners_files(folder, left_out):
            if readable(path.relative_to(folder)) != str(path.relative_to(folder)):
                raise MailwrenError(f"The name of {readable(path)} is not valid Unicode", "Rename it, or move it away")
            # The two folders may be one here, and apart where it is restored.
            by_settings = folder == home.settings_path.parent and not path.is_relative_to(forms_folder(home))
            found[f"{SETTINGS if by_settings else FILES}/{path.relative_to(folder).as_posix()}"] = path
    return found


def _staged(home: Home, folder: Path) -> Iterator[tuple[str, Path]]:
    """The models go along because they also know the mail that has been deleted, such as last month's spam."""
    copying.copy(home.db, folder / STORE_NAME)
    with closing(open_database(folder / STORE_NAME)) as copy:
        if fault := damage(copy):
            raise MailwrenError(f"The store is damaged ({fault}), so no backup was made", "Keep your earlier backups")
        models = copying.models_in_use(copy)
    yield STORE_NAME, folder / STORE_NAME
    for model in sorted(models):
        (folder / model).mkdir(parents=True)
        with suppress(FileNotFoundError):
            copies = [shutil.copyfile(path, folder / model / path.name) for path in (home.folder / model).iterdir()]
            if model in copying.models_in_use(home.db):  # or it was being removed, and will be learned again
                yield from ((f"{LEARNED}/{model}/{path.name}", path) for path in copies)
