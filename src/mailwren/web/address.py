"""The app's port and secret. They are kept, so that a bookmark outlives a restart."""

import json
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mailwren.assistant.own_files import replace_file
from mailwren.web.access import ticket

USUAL_PORT = 8725


class Address(NamedTuple):
    port: int
    secret: str

    @property
    def plain(self) -> str:
        return f"http://127.0.0.1:{self.port}/"

    @property
    def with_secret(self) -> str:
        return f"{self.plain}?key={self.secret}"

    def with_ticket(self) -> str:
        return f"{self.plain}?key={ticket(self.secret, time.time_ns() // 1000)}"


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def kept_address(folder: Path) -> Address:
    with suppress(FileNotFoundError, ValueError, TypeError):
        address = Address(**json.loads((folder / "web.json").read_bytes()))
        if len(address.secret) >= 32:
            return address
    return Address(USUAL_PORT, new_secret())


def keep_address(folder: Path, address: Address) -> None:
    replace_file(folder / "web.json", json.dumps(address._asdict()).encode())
