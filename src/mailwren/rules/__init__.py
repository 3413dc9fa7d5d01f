"""The rule language: `parse_rules` reads a rule file, `RuleSet` applies it, and `write_rule` writes one line of it."""

from mailwren.rules.matching import RuleSet, holds
from mailwren.rules.model import (
    ALWAYS,
    NEVER,
    Actions,
    And,
    Condition,
    Context,
    Decision,
    Needs,
    Not,
    Or,
    Rule,
    RuleError,
    Test,
    WeightedFolder,
    all_of,
    any_of,
    requires,
    tests_in,
)
from mailwren.rules.parsing import parse_rules
from mailwren.rules.writing import write_actions, write_condition, write_rule

__all__ = [
    "ALWAYS", "NEVER", "Actions", "And", "Condition", "Context", "Decision", "Needs", "Not", "Or", "Rule", "RuleError",
    "RuleSet", "Test", "WeightedFolder", "all_of", "any_of", "holds", "parse_rules", "requires", "tests_in",
    "write_actions", "write_condition", "write_rule",
]  # fmt: skip
