"""Downloading a backup."""

from typing import IO

from fastapi import APIRouter
from fastapi.responses import Response

from mailwren.assistant.backup import backup_name, write_backup
from mailwren.web.context import Context
from mailwren.web.downloads import FILE, written_download

router = APIRouter()


@router.get("/api/backup", response_class=Response, responses=FILE)
def get_backup(context: Context) -> Response:
    """The file that `mailwren backup` writes."""
    with context.open(forgiving=True) as home:

        def write(file: IO[bytes]) -> str:
            write_backup(home, file)
            return backup_name()

        return written_download(home.folder, write)
