"""Finding the account, folder or message that the user named."""

import difflib
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from mailwren.assistant.home import Home
from mailwren.errors import MailwrenError
from mailwren.mail.message import Message
from mailwren.mail.roles import plain_name
from mailwren.store import accounts, locations, messages
from mailwren.store.accounts import Account
from mailwren.store.folders import Folder, Presence, former_names, of_account


def chosen_accounts(home: Home, name: str | None = None) -> list[Account]:
    """The named account, or all of them."""
    every = accounts.every(home.db)
    if not every:
        raise MailwrenError("No mail has been added yet", "Run `mailwren add PATH`, or try `mailwren demo`")
    if name is None:
        return every
    for account in every:
        if name.casefold() == account.name.casefold():
            return [account]
    raise MailwrenError(f'There is no account "{name}"', f"Choose from {', '.join(one.name for one in every)}")


def accounts_holding(home: Home, message: int, name: str | None = None) -> list[Account]:
    """Those of `chosen_accounts` in which the message lies."""
    copies = {copy.folder for copy in locations.of_messages(home.db, [message])[message]}
    return [one for one in chosen_accounts(home, name) if not copies.isdisjoint(of_account(home.db, one.id))]


def holding_accounts(home: Home, message: int, name: str | None = None) -> list[Account]:
    """As `accounts_holding`, for work that needs one."""
    if holding := accounts_holding(home, message, name):
        return holding
    cause = "is not in that account" if accounts_holding(home, message) else "is no longer in any folder"
    raise MailwrenError(f"Message {message} {cause}", f"Run `mailwren show {message}`")


def message_by_id(home: Home, short_id: str) -> tuple[int, Message]:
    number = int(short_id) if re.fullmatch(r"[0-9]{1,18}", short_id) else 0
    found = messages.load(home.db, [number])
    if not found:
        raise MailwrenError(
            f'There is no message "{short_id}"', "Take an id from `mailwren inbox` or `mailwren search`"
        )
    return number, found[number]


def folders_named(folders: Iterable[Folder], name: str) -> list[Folder]:
    """The best matches: by exact name, else in any letter case, else by the last level alone."""
    present = [folder for folder in folders if folder.presence is not Presence.GONE]
    wanted = plain_name(name.strip("/"))
    return (
        [folder for folder in present if folder.name == name]
        or [folder for folder in present if plain_name(folder.name) == wanted]
        or [folder for folder in present if plain_name(folder.name.rpartition("/")[2]) == wanted]
    )


def below_level(folders: Iterable[Folder], name: str) -> list[Folder]:
    """For a name such as Projects, which may stand above folders without being one."""
    present = {one: f"/{plain_name(one.name)}" for one in folders if one.presence is not Presence.GONE}
    level = f"/{plain_name(name.strip('/'))}/"
    whole = [one for one, path in present.items() if path.startswith(level)]
    return whole or [one for one, path in present.items() if level in path]


def folders_once_named(home: Home, folders: Iterable[Folder], name: str) -> list[Folder]:
    """As `folders_named`, for a name that was written down earlier: it may be one that no folder has any more."""
    present = {folder.id: folder for folder in folders if folder.presence is not Presence.GONE}
    taken = {(folder.account, plain_name(folder.name)) for folder in present.values()}
    earlier = [
        replace(present[number], name=former)
        for number, former in former_names(home.db)
        if number in present and (present[number].account, plain_name(former)) not in taken
    ]
    return list({one.id: present[one.id] for one in folders_named([*present.values(), *earlier], name)}.values())


def _folders_in(home: Home, account_name: str | None) -> list[Folder]:
    named = chosen_accounts(home, account_name)
    return [folder for account in named for folder in of_account(home.db, account.id).values()]


def folder_family(home: Home, name: str, account_name: str | None) -> tuple[Folder | None, list[Folder]]:
    """The folder, or None for a level that is no folder itself, and those below it. All are in one account."""
    every = _folders_in(home, account_name)
    if not folders_named(every, name) and (below := below_level(every, name)):
        only_folder(home, list({one.account: one for one in below}.values()), name)
        return None, below
    folder = existing_folder(home, name, account_name)
    return folder, [one for one in every if one.account == folder.account and one.name.startswith(f"{folder.name}/")]


def existing_folder(home: Home, name: str, account_name: str | None) -> Folder:
    every = _folders_in(home, account_name)
    if matches := folders_named(every, name):
        return only_folder(home, matches, name)
    if below := below_level(every, name):
        raise MailwrenError(f'"{name}" holds only other folders', f'Name one of them, such as "{below[0].name}"')
    similar = similar_name(every, name)
    remedy = f'Did you mean "{similar}"? Run `mailwren folders` to see all' if similar else "Run `mailwren folders`"
    raise MailwrenError(f'There is no folder "{name}"', remedy)


def only_folder(home: Home, matches: Sequence[Folder], name: str) -> Folder:
    if len({folder.account for folder in matches}) > 1:
        names = sorted({accounts.get(home.db, folder.account).name for folder in matches})
        raise MailwrenError(f'Several accounts have a folder "{name}"', f"Add --account with one of {', '.join(names)}")
    if len(matches) > 1:
        raise MailwrenError(f'"{name}" fits several folders', f"Choose from {', '.join(one.name for one in matches)}")
    return matches[0]


def similar_name(folders: Iterable[Folder], name: str) -> str | None:
    """The folder that the name may be a mistyping of."""
    names = {folder.name.casefold(): folder.name for folder in folders if folder.presence is not Presence.GONE}
    close = difflib.get_close_matches(name.casefold(), names, 1, 0.8)
    return names[close[0]] if close else None
