"""The facets that the owner's rules set. They teach nothing, and go when the rule does."""

import zlib
from collections.abc import Sequence
from operator import attrgetter

from mailwren.assistant.batches import batches
from mailwren.assistant.facet_names import plain, plain_facet
from mailwren.assistant.home import Home
from mailwren.assistant.rules import rule_reason
from mailwren.assistant.rules_applying import decisions, rules_that
from mailwren.assistant.rules_file import read_rule_text
from mailwren.facets import Label
from mailwren.store import facets
from mailwren.store.facets import Basis


def rule_labels(home: Home, ids: Sequence[int]) -> dict[int, list[Label]]:
    found: dict[int, list[Label]] = {}
    for number, decision in decisions(home, rules_that(home, attrgetter("facets")), ids).items():
        for facet, value in decision.facets:
            rule = next(one for one in decision.rules if (facet, value) in one.actions.facets)
            found.setdefault(number, []).append(Label(plain_facet(facet), plain(value), 1.0, rule_reason(rule)))
    return found


def rules_basis(home: Home, facet: str) -> Basis | None:
    """Under which search keeps what the rules set, if any sets this facet. A changed file makes all of it stale."""
    rules = rules_that(home, lambda actions: any(plain_facet(name) == facet for name, _ in actions.facets))
    if not rules:
        return None
    return Basis("rules", zlib.crc32(read_rule_text(home).raw), facets.latest_lesson(home.db) * rules.needs.facets)


def remember_rule_labels(home: Home, basis: Basis, ids: Sequence[int]) -> None:
    for batch in batches(ids):
        found = rule_labels(home, batch)
        guesses = {n: facets.guess([], ((one.facet, one.value) for one in found.get(n, ()))) for n in batch}
        facets.remember_for_search(home.db, basis, guesses)
