"""Files that a browser saves and never shows."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from urllib.parse import quote

from fastapi.responses import Response, StreamingResponse

_CHUNK = 1 << 20
_BYTES = "application/octet-stream"
FILE: dict[int | str, dict[str, Any]] = {200: {"content": {_BYTES: {}}}}
"""How the API describes such an answer."""


def as_download(response: Response, name: str) -> Response:
    response.headers["Content-Type"] = _BYTES
    response.headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    response.headers["Content-Security-Policy"] = "default-src 'none'; sandbox allow-downloads"
    return response


def written_download(folder: Path, write: Callable[[IO[bytes]], str]) -> Response:
    """`write` fills a file and gives the download's name. The file lies nameless in the folder until it is sent."""
    with ExitStack() as on_failure:
        file = on_failure.enter_context(TemporaryFile(dir=folder))
        name = write(file)
        on_failure.pop_all()

    def chunks() -> Iterator[bytes]:
        with file:
            file.seek(0)
            yield from iter(lambda: file.read(_CHUNK), b"")

    return as_download(StreamingResponse(chunks()), name)
