"""Facets as fields of the query language."""

from collections.abc import Sequence

from mailwren.assistant.facet_guesses import fresh_guesses, lacking, model_for, since
from mailwren.assistant.facet_names import ACT, ANY, NONE, UnlabelledError, categories, plain, value_named
from mailwren.assistant.home import Home
from mailwren.assistant.rules_labelling import remember_rule_labels, rules_basis
from mailwren.facets.act_names import NOUNS, VERBS
from mailwren.store import facets, matching
from mailwren.store.matching import Condition

_MOST_AT_A_GLANCE = 2000


class FacetTerms:
    """Those of one query."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._oldest: dict[str, int] = {}
        """For each model that is asked, the lesson that its guesses must have had."""
        self._worked_out = 0
        self._rules: facets.Basis | None = None
        facets.start_search(home.db)

    def condition(self, facet: str, typed: str) -> Condition:
        db, model = self._home.db, model_for(facet)
        values = categories(self._home)[facet] + [*NOUNS] * (facet == ACT) + [NONE, ANY]
        pairs = [f"{verb}-{noun}" for verb in VERBS for noun in NOUNS] * (facet == ACT)
        value = plain(typed) if plain(typed) in pairs else value_named(facet, typed, values)
        meant = values if value in (NONE, ANY) else [value]
        lesson = max(facets.first_lesson(db, facet, one) for one in meant)
        self._oldest[model] = max(lesson, self._oldest.get(model, 0))
        rules = rules_basis(self._home, facet)
        self._rules = rules or self._rules
        condition = facets.labelled_as(since(model, lesson), facet, None if value in (NONE, ANY) else value, rules)
        return matching.negated(condition) if value == NONE else condition

    def work_out(self, ids: Sequence[int]) -> None:
        for model, lesson in self._oldest.items():
            missing = lacking(self._home, since(model, lesson), ids)
            self._worked_out += len(missing)
            if self._worked_out > _MOST_AT_A_GLANCE and not self._home.catches_up:
                raise UnlabelledError("This search needs the facets of older mail", "Run it as a search for mail first")
            for basis, guesses in fresh_guesses(self._home, model, missing):
                facets.remember_for_search(self._home.db, basis, guesses)
        if self._rules:
            remember_rule_labels(self._home, self._rules, lacking(self._home, self._rules, ids))
