"""Reading the text files that the owner types, and replacing a file at one stroke."""

import os
import tempfile
from pathlib import Path

import webencodings

from mailwren.errors import MailwrenError


def typed_text(raw: bytes, errors: str = "strict") -> str:
    """As UTF-8, or as a byte order mark says."""
    return str(webencodings.decode(raw, webencodings.UTF8, errors)[0])


def read_typed(path: Path) -> str:
    """With every line end as a line feed."""
    try:
        return typed_text(path.read_bytes()).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError:
        raise MailwrenError(f"{path} is not UTF-8 text", "Save it as UTF-8") from None


def replace_file(path: Path, raw: bytes, mode: int = 0o600) -> None:
    """Neither a reader nor a crash meets half of it. A link, as into the owner's dotfiles, stays a link."""
    target = path.resolve()
    target.parent.mkdir(0o700, parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=target.parent)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(raw)
            file.flush()
            os.fsync(descriptor)
        draft.chmod(mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
