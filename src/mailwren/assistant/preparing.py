"""What a worker process does with raw mail. It imports little, so that workers start quickly."""

from datetime import UTC, datetime

from mailwren.errors import UnreadableMessageError
from mailwren.mail.parsing import parse
from mailwren.sources.files import read_message_file
from mailwren.sources.protocol import Fetched, InFile, Raw, Unread
from mailwren.store.messages import Record, record

_YEAR_3000 = 32_503_680_000


def prepare(batch: list[Raw]) -> list[Record | Unread]:
    fetched = (read_message_file(one.path) if isinstance(one, InFile) else one for one in batch)
    return [_prepare(one) if isinstance(one, Fetched) else one for one in fetched]


def _prepare(fetched: Fetched) -> Record | Unread:
    time = fetched.stored_at
    stored_at = datetime.fromtimestamp(time, UTC) if time and 0 < time < _YEAR_3000 else None
    try:
        return record(parse(fetched.raw, stored_at=stored_at))
    except UnreadableMessageError as error:
        return Unread(error.cause, lasting=True)
    except Exception as error:  # one bad message never stops a run
        return Unread(f"mailwren could not read it ({type(error).__name__})")
