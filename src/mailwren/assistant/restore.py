"""Putting a backup back. Nothing is touched until all of it has been unpacked and checked."""

import json
import shutil
import sqlite3
import tempfile
import time
import zipfile
import zlib
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from mailwren.assistant.backup import FILES, FORMAT, LEARNED, MANIFEST, SETTINGS
from mailwren.assistant.home import STORE_NAME, Progress, unwatched
from mailwren.assistant.home_files import MODEL_FOLDERS, REPLACED, cache_folders, is_the_owners, scratch
from mailwren.errors import MailwrenError
from mailwren.store import accounts, automation, copying
from mailwren.store.database import NewerStoreError, damage, open_database

_UNSOUND = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, TypeError, ValueError, sqlite3.Error)


@dataclass(frozen=True)
class Contents:
    made_at: int
    accounts: list[str]
    files: list[str]
    was_automatic: list[str]
    """The accounts whose automatic filing was on, and is off after a restore."""


@dataclass(frozen=True)
class Restored(Contents):
    kept: str | None
    """The folder with what was replaced."""


def check_backup(path: Path, folder: Path, progress: Progress) -> Contents:
    folder.mkdir(0o700, parents=True, exist_ok=True)
    with scratch(folder) as unpacked:
        return _unpack(path, Path(unpacked), progress)


def restore(path: Path, folder: Path, settings_path: Path, progress: Progress, *, replace: bool = False) -> Restored:
    """It opens no `Home`, so it also works where the store is damaged or the settings are mistyped."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    store = folder / STORE_NAME
    with unwatched(folder), copying.alone_with(store) as current, scratch(folder) as name:
        unpacked = Path(name)
        contents = _unpack(path, unpacked, progress)
        files = {
            place / file.relative_to(unpacked / part): file
            for part, place in ((FILES, folder), (SETTINGS, settings_path.parent))
            for file in sorted((unpacked / part).rglob("*"))
            if file.is_file()
        }
        _refuse_obstacles(files)
        changed = [old for old, new in files.items() if old.exists() and old.read_bytes() != new.read_bytes()]
        displaced = [store] * store.exists() + changed
        if displaced and not replace:
            raise MailwrenError(
                f"This would replace {', '.join(one.name for one in displaced)} in {displaced[0].parent}",
                "Add --replace, which keeps what is there now",
            )
        # Models and a log may be left of a store that was moved away.
        leftovers = [*cache_folders(folder), *copying.files_of(store)]
        kept = _keeping_folder(folder) if displaced or leftovers else unpacked
        for old in changed:
            copy = kept / old.relative_to(settings_path.parent if old.is_relative_to(settings_path.parent) else folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(old, copy)
        copying.replace(current, store, unpacked / STORE_NAME, kept)
        _replace_models(folder, unpacked / LEARNED, kept)
        for target, new in files.items():
            if target in changed or not target.exists():
                target.parent.mkdir(0o700, parents=True, exist_ok=True)
                shutil.move(new, target.resolve())  # a link stays a link
    return Restored(**vars(contents), kept=None if kept == unpacked else str(kept))


def _refuse_obstacles(files: dict[Path, Path]) -> None:
    for target in files:
        if target.is_dir() or any(parent.is_file() for parent in target.parents):
            raise MailwrenError(f"Something else is in the way of the file {target}", "Move it away")


def _keeping_folder(folder: Path) -> Path:
    (folder / REPLACED).mkdir(0o700, exist_ok=True)
    return Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d-%H%M%S-"), dir=folder / REPLACED))


def _replace_models(folder: Path, new: Path, kept: Path) -> None:
    for old in cache_folders(folder):
        shutil.move(old, kept)
    for models in list(new.glob("*")):
        models.chmod(0o700)
        shutil.move(models, folder)


def _unpack(path: Path, into: Path, progress: Progress) -> Contents:
    path = path.expanduser()
    newer = MailwrenError(f"{path} was made by a newer mailwren", "Upgrade mailwren to restore it")
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] > FORMAT:
                raise newer
            members = [one for one in archive.infolist() if one.filename != MANIFEST and not one.is_dir()]
            if sum(one.file_size for one in members) > shutil.disk_usage(into).free:
                raise MailwrenError(f"There is too little room in {into.parent} to unpack it", "Free some space")
            for number, member in enumerate(members):
                progress("Checking the backup", number, len(members))
                _extract(archive, member, into, 0o700 if member.filename in manifest.get("scripts", ()) else 0o600)
        names, automatic = _prepare_store(into / STORE_NAME)
        files = [one.filename.partition("/")[2] for one in members if one.filename.startswith((SETTINGS, FILES))]
        return Contents(int(manifest["made_at"]), names, files, automatic)
    except NewerStoreError:
        raise newer from None
    except _UNSOUND as error:
        cause = f"{path} is damaged, or is no backup of mailwren's ({error})"
        raise MailwrenError(cause, "Nothing was changed: try another backup") from None


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, into: Path, mode: int) -> None:
    """Reading a member to its end checks its checksum."""
    part, *rest = member.filename.split("/")
    fits = rest and (MODEL_FOLDERS.fullmatch(rest[0]) if part == LEARNED else is_the_owners(rest[0]))
    target = into.joinpath(part, *rest)
    stays_inside = not {"", ".", ".."} & {*rest, *target.parts[len(into.parts) :]} and target.is_relative_to(into)
    if not (member.filename == STORE_NAME or (part in (LEARNED, SETTINGS, FILES) and fits and stays_inside)):
        raise ValueError(f"it holds {member.filename}")
    target.parent.mkdir(0o700, parents=True, exist_ok=True)
    target.touch(mode)
    with archive.open(member) as source, target.open("wb") as file:
        shutil.copyfileobj(source, file, 1 << 20)


def _prepare_store(path: Path) -> tuple[list[str], list[str]]:
    """Migrate, check and disarm it. Returns the accounts' names, and those that were filed automatically."""
    if not path.exists() or not path.stat().st_size:
        raise ValueError("it holds no store")
    with closing(open_database(path)) as db:
        if fault := damage(db):
            raise ValueError(fault)
        every = accounts.every(db)
        automatic = [one.name for one in every if automation.get(db, one.id).enabled]
        copying.disarm(db)
    return [one.name for one in every], automatic
