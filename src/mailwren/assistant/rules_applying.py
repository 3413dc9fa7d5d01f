"""What the owner's rules say of stored mail. It is laid over stored guesses when they are read, so none goes stale."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from mailwren.assistant.batches import batches
from mailwren.assistant.home import Home
from mailwren.assistant.rules import rule_reason, rules_in_force
from mailwren.mail.message import Message
from mailwren.store import accounts, folders, locations, messages

if TYPE_CHECKING:
    from mailwren.rules import Actions, Context, Decision, RuleSet

_BATCH = 500


def rules_that(home: Home, act: "Callable[[Actions], object]") -> "RuleSet | None":
    """All the rules in force, provided that one of them has such an action."""
    rules = rules_in_force(home)
    return rules if rules and any(act(rule.actions) for rule in rules.rules) else None


def decisions(home: Home, rules: "RuleSet | None", ids: Sequence[int]) -> "dict[int, Decision]":
    """For the messages that any rule matches."""
    found = {}
    if rules:
        for number, message, context in with_contexts(home, rules, ids, "Applying your rules"):
            if (decision := _decide(rules, message, context)).rules:
                found[number] = decision
    return found


def _decide(rules: "RuleSet", message: Message, context: "Context") -> "Decision":
    """A message on which the clauses pass their limit stays in the inbox, with that as the reason."""
    from mailwren.rules import ALWAYS, Actions, Decision, Rule, RuleError

    try:
        return rules.decide(message, context)
    except RuleError as error:
        keeping = Rule(ALWAYS, Actions(keep=True), line=error.line, clause=error.problem)
        return Decision(keep=True, rule=keeping, rules=(keeping,))


def rule_for(decision: "Decision", act: "Callable[[Actions], object]") -> str:
    """Names the first of the rules that has such an action."""
    return rule_reason(next(rule for rule in decision.rules if rule.certain and act(rule.actions)))


def with_contexts(
    home: Home, rules: "RuleSet", ids: Sequence[int], task: str
) -> "Iterator[tuple[int, Message, Context]]":
    """Only what these rules ask about is loaded or worked out."""
    from mailwren.rules import Context, tests_in

    fields = {test.field for rule in rules.rules for test in tests_in(rule.condition)}
    with_text = "body" in fields or bool(rules.clauses) or any(rule.clause for rule in rules.rules)
    for done, batch in enumerate(batches(ids, _BATCH)):
        facets = _facets(home, batch) if rules.needs.facets else {}
        levels = _levels(home, batch) if rules.needs.priority else {}
        mail = messages.load(home.db, batch, with_text=with_text)
        for number in filter(mail.__contains__, batch):
            yield number, mail[number], Context(facets.get(number, {}), *levels.get(number, ()))
        if done:
            home.progress(task, done * _BATCH, len(ids))


def _facets(home: Home, ids: Sequence[int]) -> dict[int, dict[str, list[str]]]:
    from mailwren.assistant.facet_guesses import unruled_labels

    found: dict[int, dict[str, list[str]]] = {}
    for number, labels in unruled_labels(home, ids).items():
        for label in labels:
            found.setdefault(number, {}).setdefault(label.facet, []).append(label.value)
    return found


def _levels(home: Home, ids: Sequence[int]) -> Mapping[int, tuple[str, str]]:
    from mailwren.assistant.priority import assessments

    known, located = folders.every(home.db), locations.of_messages(home.db, ids)
    found: dict[int, tuple[str, str]] = {}
    for account in accounts.every(home.db):
        held = [n for n in ids if any(known[copy.folder].account == account.id for copy in located[n])]
        found |= {n: (one.priority, one.importance) for n, one in assessments(home, account, held, ruled=False).items()}
    return found


def decision_on_arrival(home: Home, rules: "RuleSet", account: accounts.Account, message: Message) -> "Decision":
    """For a message that need not be stored."""
    from mailwren.assistant.facet_guesses import facets_of_unstored
    from mailwren.assistant.priority_model import load_prioritizer
    from mailwren.rules import Context

    context = Context(facets_of_unstored(home, message) if rules.needs.facets else {})
    if rules.needs.priority:
        assessed = load_prioritizer(home, account).assess(message)
        context = context._replace(priority=assessed.priority, importance=assessed.importance)
    return _decide(rules, message, context)
