"""The owner's network beside the general one."""

from dataclasses import dataclass

import numpy as np

from mailwren.assistant.home import Home
from mailwren.assistant.lookup import chosen_accounts
from mailwren.assistant.priority_inbox import general_model_note, has_sent_mail
from mailwren.assistant.priority_model import load_prioritizer
from mailwren.bayes import Network, joint, posterior, to_bif
from mailwren.store.accounts import Account


@dataclass(frozen=True)
class NodeView:
    name: str
    states: list[str]
    parents: list[str]
    general_parents: list[str]
    shares: list[float]
    """The chance of each state, with nothing else known."""
    general_shares: list[float]
    shift: float
    """How far its table is from what the general network says for the same parents: 0 to 1, in total variation."""


@dataclass(frozen=True)
class Portrait:
    account: str
    is_personal: bool
    nodes: list[NodeView]
    """Parents come before their children."""
    differences: list[str]
    notes: list[str]


def portrait(home: Home, account_name: str | None = None) -> Portrait:
    account = shown_account(home, account_name)
    prioritizer = load_prioritizer(home, account)
    own, general = prioritizer.network, prioritizer.general
    nodes = [
        NodeView(
            name,
            list(own[name].states),
            list(own[name].parents),
            list(general[name].parents),
            list(posterior(own, {}, name).values()),
            list(posterior(general, {}, name).values()),
            _shift(own, general, name),
        )
        for name in own.order
    ]
    notes = []
    if not has_sent_mail(home, account):
        notes.append(general_model_note(account.name))
    elif not prioritizer.is_personal:
        notes.append("No answer of yours has been seen yet, so the general model is in use.")
    return Portrait(account.name, prioritizer.is_personal, nodes, prioritizer.differences(), notes)


def network_as_bif(home: Home, account_name: str | None = None) -> str:
    return to_bif(load_prioritizer(home, shown_account(home, account_name)).network, "priority")


def shown_account(home: Home, name: str | None) -> Account:
    """Without a name, the first that has sent mail."""
    return max(chosen_accounts(home, name), key=lambda account: has_sent_mail(home, account))


def _shift(own: Network, general: Network, name: str) -> float:
    family = [*own[name].parents, name]
    mine, usual = joint(own, {}, family), joint(general, {}, family)
    usual = usual / np.maximum(usual.sum(-1, keepdims=True), 1e-300) * mine.sum(-1, keepdims=True)
    return float(np.abs(mine - usual).sum() / 2)
