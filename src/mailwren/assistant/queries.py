"""From a typed query to what the store is asked."""

from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from mailwren.assistant.facet_names import facet_names
from mailwren.assistant.home import Home
from mailwren.assistant.search_fields import COLUMNS, CONDITIONS, FIELDS, MARKS, NAME_FIELDS, PERIODS, caveat, chosen
from mailwren.search.query import MOST_TERMS, All, Either, Node, Not, QueryError, Term, parse_query, terms_of
from mailwren.search.sought import Sought, sought_for
from mailwren.store import matching, saved_searches
from mailwren.store.matching import ALL_TIME, Condition, Filter

if TYPE_CHECKING:
    from mailwren.assistant.facet_search import FacetTerms

_DEEPEST_SAVED = 3


def query_fields(home: Home) -> frozenset[str]:
    return FIELDS.union(facet_names(home))


class Query:
    def __init__(self, home: Home, typed: str) -> None:
        self._home = home
        self.sought = cache(self._sought)
        self._field_condition = cache(self._condition_of_field)
        self._terms_left = MOST_TERMS
        self._fields = query_fields(home)
        parsed = parse_query(typed, self._fields)
        self.tree = parsed and self._unfolded(parsed, 0)

    def words(self) -> list[Term]:
        """The words and phrases that a match should hold."""
        return list(dict.fromkeys(term for term in terms_of(self.tree) if term.field in COLUMNS)) if self.tree else []

    def caveats(self) -> list[str]:
        """Which terms look at only a part of the mail."""
        found = (caveat(self._home, term) for term in _all_terms(self.tree)) if self.tree else ()
        return list(dict.fromkeys(filter(None, found)))

    def filter(self, only_in: str = "") -> Filter:
        """With `only_in`, words without a field must stand as typed in these columns of the index."""
        parts = _conjuncts(self.tree) if self.tree else []
        wanted = {part: text for part in parts if (text := self._expression(part, only_in))}
        unwanted = {part: text for part in parts if isinstance(part, Not) and (text := self._expression(part.part))}
        unwanted = unwanted if wanted else {}
        parts.sort(key=self._names_facet)  # they cost most to check
        rest = [self._condition(part) for part in parts if part not in wanted and part not in unwanted]
        periods = [PERIODS[part.field](part.text) for part in parts if isinstance(part, Term) and part.field in PERIODS]
        starts, ends = zip(ALL_TIME, *periods, strict=True)
        match = _without(list(wanted.values()), list(unwanted.values()))
        work_out = self._facets.work_out if any(map(self._names_facet, parts)) else None
        return Filter(match, matching.joined(rest) if parts else Condition("0"), (max(starts), min(ends)), work_out)

    @cached_property
    def _facets(self) -> "FacetTerms":
        from mailwren.assistant.facet_search import FacetTerms

        return FacetTerms(self._home)

    def _names_facet(self, node: Node) -> bool:
        return any(one.field and one.field not in FIELDS for one in _all_terms(node))

    def _unfolded(self, node: Node, depth: int) -> Node:
        """With each saved search in the place of its name."""
        if isinstance(node, Not):
            return Not(self._unfolded(node.part, depth))
        if not isinstance(node, Term):
            return type(node)(tuple(self._unfolded(part, depth) for part in node.parts))
        self._terms_left -= node.field != "saved"
        if self._terms_left < 0 or depth > _DEEPEST_SAVED:
            raise QueryError("The saved searches name each other too often", "Save them without `saved:`")
        if node.field != "saved":
            return node
        saved = parse_query(chosen("saved", node.text, saved_searches.every(self._home.db)), self._fields)
        return self._unfolded(saved or node, depth + 1)

    def _sought(self, term: Term) -> Sought:
        return sought_for(term, partial(matching.occurring, self._home.db), inflect=term.field not in NAME_FIELDS)

    def _expression(self, node: Node, only_in: str = "") -> str | None:
        """For the full-text index, if that can answer this part by itself."""
        if isinstance(node, Not):
            return None
        if isinstance(node, Term):
            if node.field == "has":
                return f'(marks : "{chosen("has", node.text, MARKS)}")'
            if node.field not in COLUMNS:
                return None
            narrowed = "" if node.field else only_in
            words = self.sought(node).expression(inflected=not narrowed)
            # Naming columns makes the index read positions, which a word that may be anywhere does not need.
            return f"({{{narrowed or COLUMNS[node.field]}}} : {words})" if narrowed or node.field else words
        excluding = isinstance(node, All)
        wanted = [self._expression(part, only_in) for part in node.parts if not (excluding and isinstance(part, Not))]
        unwanted = [self._expression(part.part) for part in node.parts if excluding and isinstance(part, Not)]
        if not wanted or None in wanted + unwanted:
            return None
        texts = list(filter(None, wanted))
        return _without(texts, list(filter(None, unwanted))) if excluding else f"({' OR '.join(texts)})"

    def _condition(self, node: Node) -> Condition:
        if expression := self._expression(node):
            return matching.matching(expression)
        if isinstance(node, Term):
            return self._field_condition(node)
        if isinstance(node, Not):
            return matching.negated(self._condition(node.part))
        return matching.joined(list(map(self._condition, node.parts)), "OR" if isinstance(node, Either) else "AND")

    def _condition_of_field(self, term: Term) -> Condition:
        if term.field in PERIODS:
            return matching.dated(*PERIODS[term.field](term.text))
        if self._names_facet(term):
            return self._facets.condition(term.field, term.text)
        return CONDITIONS[term.field](self._home, term.text)


def _all_terms(node: Node) -> list[Term]:
    return [*terms_of(node), *terms_of(node, wanted=False)]


def _conjuncts(node: Node) -> list[Node]:
    return [one for part in node.parts for one in _conjuncts(part)] if isinstance(node, All) else [node]


def _without(wanted: list[str], unwanted: list[str]) -> str:
    every = f"({' AND '.join(wanted)})" if wanted else ""
    return f"({every} NOT ({' OR '.join(unwanted)}))" if unwanted else every
