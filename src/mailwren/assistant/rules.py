"""The owner's rules: reading them, and adding, removing and saving them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from mailwren.assistant.home import Home
from mailwren.assistant.rules_file import RuleText, change_rule_text, read_rule_text, rules_path
from mailwren.errors import MailwrenError

if TYPE_CHECKING:
    from mailwren.rules import Rule, RuleError, RuleSet


def load_rules(home: Home) -> "RuleSet":
    """Raises at a mistake in the file."""
    return rules_in(home, read_rule_text(home).text)


def rules_in(home: Home, text: str) -> "RuleSet":
    """For the text of the rule file, which a mistake's message names."""
    parsed = _parsed(text)
    if isinstance(parsed, MailwrenError):
        where = f"{rules_path(home)}, line {parsed.line}, column {parsed.column}"
        raise MailwrenError(f"{where}: {parsed.problem}", parsed.hint)
    return parsed


def _parse(text: str) -> "RuleSet | RuleError":
    from mailwren.rules import RuleError, parse_rules

    try:
        return parse_rules(text)
    except RuleError as error:
        return error


_parsed = lru_cache(maxsize=4)(_parse)


def _state(home: Home) -> "tuple[RuleSet | None, MailwrenError | None]":
    """A file without rules does not even load the language."""
    try:
        file = read_rule_text(home)
        return None if file.is_blank else rules_in(home, file.text), None
    except MailwrenError as error:
        return None, error


def rules_in_force(home: Home) -> "RuleSet | None":
    """None while the file has no rules, or a mistake."""
    return _state(home)[0]


def rules_problem(home: Home) -> str | None:
    mistake = _state(home)[1]
    return f"{mistake} Until that is mended no rule applies, and automatic filing is paused." if mistake else None


def refuse_unsound_rules(home: Home) -> "RuleSet | None":
    """Returns the rules in force, for moving mail: a rule with a mistake may be one that keeps mail in place."""
    rules, mistake = _state(home)
    if mistake:
        raise mistake
    return rules


def rules_for_sent_mail(rules: "RuleSet | None") -> "RuleSet | None":
    """Those about a message's matter or its recipients. `from @my-firm` or `not to me` would take all sent mail."""
    if not rules:
        return None
    from mailwren.rules import RuleSet, requires

    fields = ("subject", "body", "filename", "to", "cc", "recipient", "to-name", "cc-name")
    fitting = [rule for rule in rules.rules if rule.actions.places and requires(rule.condition, fields)]
    return RuleSet(fitting, rules.clauses) if fitting else None


def with_rules(home: Home, old: RuleText, lines: Iterable[str], comment: str = "") -> tuple[str, list[str]]:
    """The file's text with those of the lines at its end that it does not hold yet, and those lines."""
    from mailwren.rules import parse_rules

    known, fresh = set(rules_in(home, old.text).rules), list[str]()
    for line in map(str.strip, lines):
        alone = _parse(line)
        # A line that cannot be read alone may name a predicate that the file defines.
        rules = () if isinstance(alone, MailwrenError) else alone.rules
        is_there = known.issuperset(rules) if rules else line in map(str.strip, [*old.lines, *fresh])
        if line and not is_there:
            known.update(rules)
            fresh.append(line)
    if not fresh:
        return old.text, []
    heading = [f"# {line}".rstrip() for line in comment.splitlines()]
    gap = [""] * bool(heading and old.lines and old.lines[-1].strip())
    start = old.text + old.line_end * (old.text[-1:] not in "\r\n")
    text = start + old.in_own_style("".join(f"{line}\n" for line in gap + heading + fresh))
    parse_rules(text)
    return text, fresh


def append_rules(home: Home, lines: Iterable[str], comment: str = "") -> list[str]:
    """Add all of the lines, under the comment, or at a mistake none. Returns those that were not there already."""
    added: list[str] = []

    def change(old: RuleText) -> str:
        text, added[:] = with_rules(home, old, lines, comment)
        return text

    change_rule_text(home, change)
    return added


def rule_at(rules: "RuleSet", line: int) -> "Rule":
    for rule in rules.rules:
        if rule.line <= line <= rule.last_line:
            return rule
    raise MailwrenError(f"There is no rule on line {line}", "Run `mailwren rules` to see them")


def remove_rule(home: Home, line: int, version: str | None = None) -> str:
    """Returns what stood there."""
    removed: list[str] = []

    def change(old: RuleText) -> str:
        rule, lines = rule_at(rules_in(home, old.text), line), old.lines
        removed[:] = lines[rule.line - 1 : rule.last_line]
        text = "".join(lines[: rule.line - 1] + lines[rule.last_line :])
        rules_in(home, text)
        return text

    change_rule_text(home, change, version)
    return " ".join(map(str.strip, removed))


def save_rules(home: Home, text: str, version: str) -> None:
    """The whole file, as typed into an editor that was opened on `version`. A mistake is refused."""
    if isinstance(mistake := _parsed(text), MailwrenError):
        raise mistake.with_traceback(None)
    change_rule_text(home, lambda old: old.in_own_style(text), version)


def rule_text(rule: "Rule") -> str:
    from mailwren.rules import write_rule

    return write_rule(replace(rule, comment=""))


def rule_reason(rule: "Rule") -> str:
    return f"your rule on line {rule.line}: {rule_text(rule)}"
