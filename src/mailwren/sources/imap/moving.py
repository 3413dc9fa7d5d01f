"""Moving or copying one message so that no failure loses it or makes a second copy.

A ticket is the target's UIDVALIDITY and UIDNEXT from before the move: the copy, if one was made, lies above it.
"""

from collections.abc import Iterator
from typing import Any

from mailwren.errors import UnreadableMessageError
from mailwren.mail.parsing import parse
from mailwren.sources.imap.connection import Connection, RefusedError
from mailwren.sources.imap.downloading import BODY
from mailwren.sources.imap.fetching import Item, entry_fields, fetch_from, fetch_these, key_of, numbers_of
from mailwren.sources.imap.labels import find_twin
from mailwren.sources.imap.naming import Tree, shown
from mailwren.sources.protocol import Action, Entry, FolderError, Move


def renumbered(folder: str) -> FolderError:
    return FolderError(f'The server has renumbered the folder "{shown(folder)}"', "Run the command again")


class Mover:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.notes: list[str] = []
        self._fingerprints: dict[tuple[str, str], bytes] = {}
        """By folder and key, so that looking for many moves fetches each candidate once."""

    def move(self, move: Move) -> Entry | None:
        connection = self._connection
        validity, uid = numbers_of(move.entry.key)
        keeps = move.action is Action.COPY
        is_atomic = connection.can("MOVE") and not keeps
        try:
            origin = connection.open(move.origin, write=True)
            if origin.validity != validity:
                raise renumbered(move.origin)
            if not (keeps or is_atomic or origin.can_remove):
                raise RefusedError("it lets nothing be taken out")
            item = fetch_these(connection, [uid], "FLAGS").get(uid)
        except RefusedError as refusal:
            raise FolderError(f'Nothing can be moved out of "{shown(move.origin)}" ({refusal})') from None
        if not item or item.is_deleted:
            return None
        try:
            key = connection.ask(lambda client: _transfer(client, uid, move.target, is_atomic))
        except RefusedError as refusal:
            # A MOVE that fails may have got halfway.
            if arrived := self.finish(move):
                return arrived
            raise FolderError(
                f'The server refused mail for "{shown(move.target)}" ({refusal})',
                "Check that the folder is there and that the account is not full",
            ) from None
        if not key:
            return self.finish(move)
        if not (keeps or is_atomic):
            self._remove_original(move)
        return Entry(key, "", item.flags, move.entry.twin)

    def finish(self, move: Move, *, last_try: bool = False) -> Entry | None:
        """Never copies: it finds the copy, and only then takes the original away."""
        try:
            arrived = self._find_copy(move)
        except RefusedError as refusal:
            if not Tree(self._connection).find(move.target):
                return None
            if not last_try:
                raise
            return self._judge_by_origin(move, refusal)
        if not arrived or move.action is Action.COPY:
            return arrived
        try:
            if not move.entry.twin:
                self._remove_original(move)
            elif find_twin(self._connection, move.origin, move.entry.twin):
                return None  # the label was there before; on Gmail, deleting can mean more than moving
        except RefusedError as refusal:
            if not last_try:
                raise
            # A step that stayed begun would stop every sync.
            self.notes.append(f'The server copied mail, but may have kept it in "{shown(move.origin)}" ({refusal}).')
        return arrived

    def _judge_by_origin(self, move: Move, refusal: RefusedError) -> Entry | None:
        """For a target that does not open, since a step that stayed begun would stop every sync. It changes nothing."""
        if move.action is Action.MOVE and self.is_removed(move):
            # A key that no folder has, until a listing of the target finds the real one.
            return move.entry._replace(key=key_of(0, int.from_bytes(move.fingerprint[:4])))
        self.notes.append(
            f'A move to "{shown(move.target)}" was cut off, and the server does not open that folder ({refusal}). '
            f'The message is still in "{shown(move.origin)}", and a copy may lie in the other.'
        )
        return None

    def remove_copy(self, move: Move) -> Entry:
        """The caller has just seen the original."""
        try:
            origin = self._connection.open(move.origin, write=True)
            if origin.validity != numbers_of(move.entry.key)[0]:
                raise renumbered(move.origin)
            if not origin.can_remove:
                raise RefusedError("it lets nothing be taken out")
        except RefusedError as refusal:
            raise FolderError(f'The copy in "{shown(move.origin)}" was left there ({refusal})') from None
        self._remove(numbers_of(move.entry.key)[1], "copies")
        return move.entry

    def is_removed(self, move: Move) -> bool:
        """Whether it has left the origin, after a cut. It changes nothing: marked as deleted counts as removed."""
        if not Tree(self._connection).find(move.origin):
            return True
        validity, uid = numbers_of(move.entry.key)
        origin = self._connection.open(move.origin)
        if origin.validity != validity:
            return len(self._renumbered_copies(move, origin.validity, origin.messages)) < move.copies_in_origin
        item = fetch_these(self._connection, [uid], "FLAGS").get(uid)
        return not item or item.is_deleted

    def _renumbered_copies(self, move: Move, validity: int, messages: int) -> list[Item]:
        return list(self._copies(move, move.origin, validity, None)) if messages else []

    def _find_copy(self, move: Move) -> Entry | None:
        if move.entry.twin:
            return find_twin(self._connection, move.target, move.entry.twin)
        validity, first = numbers_of(move.ticket)
        target = self._connection.open(move.target)
        if not target.messages:
            return None
        if target.validity == validity and first:
            copy = next(self._copies(move, move.target, validity, first), None)
        else:
            copies = list(self._copies(move, move.target, target.validity, None))
            copy = copies[-1] if len(copies) > move.copies_in_target else None
        return copy.entry(target.validity) if copy else None

    def _copies(self, move: Move, folder: str, validity: int, first: int | None) -> Iterator[Item]:
        """The message's copies in the open folder: from a UID on, or else among all mail of its size."""
        items = fetch_from(self._connection, first or 1, entry_fields(self._connection)).values()
        for item in sorted(items, key=lambda item: (item.size != move.entry.size, item.uid)):
            is_candidate = not item.is_deleted and (first or item.size == move.entry.size)
            if is_candidate and self._fingerprint(folder, validity, item.uid) == move.fingerprint:
                yield item

    def _fingerprint(self, folder: str, validity: int, uid: int) -> bytes:
        place = (folder, key_of(validity, uid))
        if place not in self._fingerprints:
            item = fetch_these(self._connection, [uid], BODY).get(uid)
            try:
                self._fingerprints[place] = parse(item.body or b"" if item else b"").fingerprint
            except UnreadableMessageError:
                self._fingerprints[place] = b""
        return self._fingerprints[place]

    def _remove_original(self, move: Move) -> None:
        connection = self._connection
        validity, uid = numbers_of(move.entry.key)
        origin = connection.open(move.origin, write=True)
        if origin.validity != validity:
            copies = self._renumbered_copies(move, origin.validity, origin.messages)
            if len(copies) < move.copies_in_origin:
                return
            uid = copies[0].uid
        elif not fetch_these(connection, [uid], "FLAGS"):
            return
        self._remove(uid, "originals")

    def _remove(self, uid: int, what: str) -> None:
        connection = self._connection
        connection.ask(lambda client: client.delete_messages([uid], silent=True))
        # Plain EXPUNGE would also purge what another program has only marked.
        if connection.can("UIDPLUS"):
            connection.ask(lambda client: client.uid_expunge([uid]))
        else:
            self.notes.append(
                f"{connection.server.host} cannot move or expunge single messages, so the {what} stay behind, "
                "marked as deleted, until your mail program purges them."
            )


def _transfer(client: Any, uid: int, target: str, is_atomic: bool) -> str | None:
    """MOVE or COPY. Returns the key of the copy, where the server confirms it."""
    (client.move if is_atomic else client.copy)([uid], target)
    told = client._imap.untagged_responses.get("COPYUID", [b""])[-1].partition(b"]")[0].split()
    if client.has_capability("UIDPLUS") and len(told) == 3 and all(map(bytes.isdigit, told)):
        return key_of(int(told[0]), int(told[2]))
    return None
