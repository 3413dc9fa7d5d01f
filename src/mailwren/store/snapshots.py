"""Model snapshots: a directory of arrays, written once under a new name and memory-mapped from then on."""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from mailwren.store.database import Database

if TYPE_CHECKING:
    from numpy.typing import NDArray

Learner = TypeVar("Learner")
_WORTH_MAPPING = 1 << 20
_OPEN_FILES = 4096


class Snapshot(NamedTuple):
    directory: str
    version: int
    lesson: int
    labels: dict[int, str]


def current(db: Database, account: int) -> Snapshot | None:
    for directory, version, lesson, labels in db.rows(
        "SELECT directory, version, lesson, labels FROM snapshots WHERE account = ?", account
    ):
        return Snapshot(directory, version, lesson, {int(folder): name for folder, name in json.loads(labels).items()})
    return None


def load(models: Path, snapshot: Snapshot) -> "dict[str, NDArray[Any]]":
    return read_arrays(models / snapshot.directory)


def read_arrays(directory: Path) -> "dict[str, NDArray[Any]]":
    """Copy-on-write, so that learning in one process changes nothing on the disk."""
    import numpy as np

    _allow_open_files()
    return {
        path.stem: np.load(path, mmap_mode="c" if path.stat().st_size >= _WORTH_MAPPING else None)
        for path in directory.iterdir()
    }


def _allow_open_files() -> None:
    """Each map keeps its file open. A large model has a hundred, and macOS starts a process with room for 256."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= allowed < _OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (most if 0 <= most < _OPEN_FILES else _OPEN_FILES, most))


def restore(directory: Path, from_arrays: "Callable[[dict[str, NDArray[Any]]], Learner]") -> Learner | None:
    """A snapshot that is unusable is a cache miss."""
    with suppress(OSError, ValueError, EOFError, KeyError):
        return from_arrays(read_arrays(directory))
    return None


def keep_only(directory: Path) -> None:
    """Remove the snapshots beside this one."""
    for old in set(directory.parent.iterdir()) - {directory}:
        shutil.rmtree(old, ignore_errors=True)  # as in `remove_unused`


def write_arrays(parent: Path, prefix: str, arrays: "Mapping[str, NDArray[Any]]") -> Path:
    """Returns the new directory, once it is on the disk."""
    import numpy as np

    parent.mkdir(0o700, exist_ok=True)
    directory = Path(tempfile.mkdtemp(prefix=prefix, dir=parent))
    for name, array in arrays.items():
        np.save(directory / f"{name}.npy", array, allow_pickle=False)
    # Once all are written, the first of these does most of the waiting for the others.
    for path in directory.iterdir():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    return directory


def save(
    db: Database,
    models: Path,
    account: int,
    arrays: "Mapping[str, NDArray[Any]]",
    *,
    version: int,
    lesson: int,
    labels: dict[int, str],
) -> None:
    """The caller holds the account's model lock."""
    try:
        directory = write_arrays(models, f"{account}-", arrays)
        with db.writing():
            row = (account, directory.name, version, lesson, json.dumps(labels))
            db.run("INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?, ?, ?)", *row)
    finally:
        remove_unused(db, models, account)


def drop(db: Database, account: int) -> None:
    """Have the model learned again from its lessons, in the order of their dates."""
    db.run("DELETE FROM snapshots WHERE account = ?", account)


def remove_unused(db: Database, models: Path, account: int) -> None:
    in_use = current(db, account)
    for directory in models.glob(f"{account}-*"):
        if not in_use or directory.name != in_use.directory:
            # Windows keeps files that another process has mapped; they go with the next snapshot.
            shutil.rmtree(directory, ignore_errors=True)
