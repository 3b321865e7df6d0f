"""The house rules as a form, for a new game and for a running one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from dashboard.runtime.markup import Html, div, field, select, span, tag
from dashboard.runtime.screen import Fields
from dashboard.words.language import Words
from engine.amendments import CHANGEABLE_RULES, LENGTH_RULES, SCORING_RULES
from engine.rules import MAX_BLUFF_POINTS, MAX_ROUNDS, MAX_TARGET, Rules

_SWITCHES = ("clockwise", "last_card_pisti", "bluff", "hide_cards")
_CHALLENGES = ("true_bluff", "false_bluff")
_HIGHEST = {"target": MAX_TARGET, "rounds": MAX_ROUNDS} | dict.fromkeys(_CHALLENGES, MAX_BLUFF_POINTS)
_COMMON_TARGETS = ("101", "121", "151")
_USUAL_ROUNDS = "5"
_COMMON_ROUNDS = (3, 5, 10)
_PISTI_VALUES = (10, 20)
_OTHER_VALUES: dict[str, tuple[int, ...]] = {"jack_on_any": (0, 10, 20)} | dict.fromkeys(_CHALLENGES, (10, 20, 30))


def as_fields(rules: Rules) -> dict[str, str]:
    return {rule: str(int(getattr(rules, rule))) for rule in CHANGEABLE_RULES}


def _length(fields: Fields) -> str:
    """The button that is chosen: a common target, or else the rule whose number is typed."""
    if "length" in fields:
        return fields["length"]
    if fields["rounds"] != "0":
        return "rounds"
    return fields["target"] if fields["target"] in _COMMON_TARGETS else "target"


def with_fields(rules: Rules, fields: Fields) -> Rules:
    """Raises ValueError."""
    given = dict(fields)
    length = given.get("length")
    if length in _COMMON_TARGETS:
        given["target"] = length
    if length == "rounds":
        given.pop("target", None)
        given["rounds"] = _rounds_in_box(given)
    elif length:
        given["rounds"] = "0"
    changed: dict[str, Any] = {
        rule: given[rule] == "1" if rule in _SWITCHES else int(given[rule])
        for rule in CHANGEABLE_RULES
        if rule in given
    }
    return replace(rules, **changed)


def _rounds_in_box(fields: Fields) -> str:
    return _USUAL_ROUNDS if fields.get("rounds", "0") == "0" else fields["rounds"]


def value_name(words: Words, rule: str, value: int) -> str:
    if rule == "clockwise":
        return words.say("setup.clockwise" if value else "setup.anticlockwise")
    if rule in ("jack_on_any", "rounds") and not value:
        return words.say("rule.no_limit" if rule == "rounds" else "rule.no_pisti")
    return words.say("setup.yes" if value else "setup.no") if rule in _SWITCHES else str(value)


def rules_in_play(rules: Rules) -> list[str]:
    """The names of those that bear on the game, first the one that ends it."""
    scoring = (rule for rule in SCORING_RULES if rules.bluff or rule not in _CHALLENGES)
    return ["rounds" if rules.rounds else "target", *scoring, "hide_cards"]


def _values(rule: str) -> tuple[int, ...]:
    """All that the rule can be, or for a challenge the usual amounts."""
    return (0, 1) if rule in _SWITCHES else _OTHER_VALUES.get(rule, _PISTI_VALUES)


class Choice(NamedTuple):
    label: str
    rules: Rules


def usual_choices(words: Words, rules: Rules, rule: str) -> dict[str, Choice]:
    """The rules with each usual value of one of them. A target and a number of rounds stand in for each other."""
    if rule not in LENGTH_RULES:
        return {
            str(value): Choice(value_name(words, rule, value), with_fields(rules, {rule: str(value)}))
            for value in _values(rule)
        }
    targets = {target: Choice(target, with_fields(rules, {"length": target})) for target in _COMMON_TARGETS}
    return targets | {
        f"rounds-{count}": Choice(words.say("history.rounds", count=count), replace(rules, rounds=count))
        for count in _COMMON_ROUNDS
    }


def _control(words: Words, rule: str, value: str) -> Html:
    if rule in _HIGHEST:
        box = partial(tag, "input", type="number", inputmode="numeric", required=True)
        return box(name=rule, id=f"rule-{rule}", min=1, max=_HIGHEST[rule], value=value, test=rule)
    choices = ((str(choice), value_name(words, rule, choice)) for choice in _values(rule))
    return select(rule, choices, value, test=rule)


def _length_buttons(words: Words, chosen: str) -> Html:
    labels = {target: target for target in _COMMON_TARGETS}
    labels |= {"target": words.say("rule.other_target"), "rounds": words.say("rule.by_rounds")}
    radio = partial(tag, "input", type="radio", name="length")
    buttons = (
        tag("label", "", radio(value=length, checked=length == chosen, test=f"length-{length}"), span("", label))
        for length, label in labels.items()
    )
    title = words.say("rule.target")
    return div("lengths", span("", title), div("row", buttons), role="radiogroup", aria_label=title)


def controls(words: Words, draft: Fields, with_direction: bool) -> Iterator[Html]:
    length = _length(draft)
    yield _length_buttons(words, length)
    if length not in _COMMON_TARGETS:
        number = _rounds_in_box(draft) if length == "rounds" else draft["target"]
        yield field(words.say(f"rule.{length}"), _control(words, length, number))
    _, *others = rules_in_play(Rules(bluff=draft["bluff"] == "1"))
    for rule in ["clockwise"] * with_direction + others:
        yield field(words.say(f"rule.{rule}"), _control(words, rule, draft[rule]))
