"""The folder tree, and the owner's settings for it."""

from collections.abc import Sequence
from dataclasses import dataclass

from mailwren.assistant.home import Home
from mailwren.assistant.lookup import chosen_accounts, existing_folder, folder_family
from mailwren.assistant.owner import infer_addresses
from mailwren.assistant.settling import settle_if_idle
from mailwren.assistant.surveying import empty_folder
from mailwren.mail.roles import Role
from mailwren.store import accounts, changes, folders, locations
from mailwren.store.accounts import Account
from mailwren.store.folders import Folder, Mode, Presence


@dataclass(frozen=True)
class FolderRow:
    account: str
    name: str
    role: str
    mode: str
    messages: int
    unread: int


def folder_tree(home: Home, account_name: str | None = None) -> list[FolderRow]:
    named = chosen_accounts(home, account_name)
    return [row for account in named for row in folder_rows(home, account, in_tree_order(home, account))]


def lacks_folders(home: Home) -> bool:
    return not any(one.is_destination for one in folders.every(home.db).values())


def in_tree_order(home: Home, account: Account) -> list[Folder]:
    present = [one for one in folders.of_account(home.db, account.id).values() if one.presence is not Presence.GONE]
    first = {one.name for one in present if one.role is Role.INBOX}
    return sorted(present, key=lambda one: (one.name.split("/")[0] not in first, one.name.casefold().split("/")))


def folder_rows(home: Home, account: Account, shown: Sequence[Folder]) -> list[FolderRow]:
    sizes = locations.sizes(home.db, (one.id for one in shown))
    return [FolderRow(account.name, one.name, one.role, one.mode, *sizes.get(one.id, (0, 0))) for one in shown]


def set_folder(
    home: Home, name: str, account_name: str | None = None, role: Role | None = None, mode: Mode | None = None
) -> list[FolderRow]:
    """A role is set for the one folder, and a mode for those below it too. Returns the folders that were set."""
    folder, below = folder_family(home, name, account_name)
    if role:
        folder = existing_folder(home, name, account_name)
    account, was = accounts.get(home.db, (folder or below[0]).account), folder.mode if folder else Mode.NORMAL
    if mode is not Mode.IGNORED and Mode.MANUAL in (mode, was) and was is not Mode.IGNORED:
        # A choice about filing must not open a folder that was closed to reading.
        below = [one for one in below if one.mode is not Mode.IGNORED]
    chosen = [one for one in [folder, *(below if mode else [])] if one]
    _change(home, account, chosen, mode, role)
    names = {one.name for one in chosen}
    return [row for row in folder_tree(home, account.name) if row.name in names]


def ignore_folders(home: Home, account: Account, chosen: Sequence[Folder]) -> None:
    _change(home, account, chosen, Mode.IGNORED, None)


def _change(home: Home, account: Account, chosen: Sequence[Folder], mode: Mode | None, role: Role | None) -> None:
    """The role is for the first of them."""
    db = home.db
    with home.sync_lock(account, 60), home.account_lock(account):
        for one in chosen:
            if mode is Mode.IGNORED:
                folders.set_stamp(db, one.id, None)
                empty_folder(home, one)
            with db.writing(durable=True):
                if mode:
                    folders.set_mode(db, one.id, mode)
                if role and one is chosen[0]:
                    folders.set_role(db, one.id, None if role is one.found_role else role)
                changes.unsettle_folder(db, one.id)
    infer_addresses(home, account)
    settle_if_idle(home, account)
