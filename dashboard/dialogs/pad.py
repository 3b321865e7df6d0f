"""The score pad, and the bare points for those who have added them up already."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from functools import partial

from dashboard.dialogs.dialogs import choice, dialog, whole_number
from dashboard.dialogs.tallies import IN_DECK, Counter, Tallies, counters
from dashboard.runtime.markup import Content, Html, div, field, grid, join, paragraph, span, tag
from dashboard.runtime.screen import Fields, Screen
from dashboard.widgets import cards, scores
from dashboard.widgets.shown_round import setup_of_round, side_names, verdict_of
from engine.cards import Card
from engine.game import MAX_ROUND_POINTS, Setup
from engine.heap import SCORING_CARDS, Heap, cards_in
from engine.log.commands import Command, FillPad, ScoreByHand
from engine.pad import Tally
from engine.possible import is_possible
from engine.round_facts import Shortage
from engine.rules import MOST_CARDS_SHORT
from engine.verdict import Verdict
from pisti.live.snapshot import Snapshot


@dataclasses.dataclass
class _Draft:
    """A pad that has not been saved. It outlasts Esc and a reload. `of` names its round, as that was then."""

    of: object = None
    tallies: Tallies | None = None
    typed: dict[str, str] = dataclasses.field(default_factory=dict)


def _draft_for(screen: Screen, setup: Setup, round_id: int | None) -> tuple[Tallies, dict[str, str]]:
    """What this tab has entered, or else what was saved, or else what was seen."""
    shown = screen.tapped_on
    whole = verdict_of(shown, round_id)
    verdict = _in_sight(shown, round_id)
    wanted = shown.game_id, setup, (round_id, whole) if whole else shown.round_ids
    draft = screen.tab.state(_Draft)
    if draft.of != wanted or not draft.tallies:
        draft.of = wanted
        draft.tallies = Tallies(setup.rules, _seen(verdict), whole.missing if whole else ())
        draft.typed = {}
        if verdict and verdict.by_hand:
            draft.typed = {f"points{side}": str(points) for side, points in enumerate(verdict.points)}
            if _was_padded(verdict) and not any(heap.majority for heap in verdict.heaps):
                draft.tallies.tie()
    return draft.tallies, draft.typed


def _in_sight(shown: Snapshot, round_id: int | None) -> Verdict | None:
    """None for a round that is hidden, too: the pad must not be a way to peep."""
    hidden = shown.game and shown.game.last_round_is_hidden and round_id == shown.round_ids[-1]
    return None if hidden else verdict_of(shown, round_id)


def _seen(verdict: Verdict | None) -> tuple[Heap, ...]:
    return verdict.heaps if verdict and any(heap.points for heap in verdict.heaps) else ()


def _was_padded(verdict: Verdict) -> bool:
    return verdict.by_hand and bool(_seen(verdict)) and tuple(heap.points for heap in verdict.heaps) == verdict.points


def _hint(screen: Screen, setup: Setup, verdict: Verdict | None) -> str:
    if verdict and verdict.by_hand:
        return screen.say("pad.entered", score=scores.spoken(screen, setup, verdict.points))
    return screen.say("pad.filled_in") if _seen(verdict) else screen.say("pad.blank")


def _finish(screen: Screen, command: Command) -> None:
    screen.finish(command)
    screen.tab.forget(_Draft)


def _save_points(
    screen: Screen, setup: Setup, points: tuple[int, ...], command: Command, back: Callable[[], Html]
) -> None:
    """Bare numbers that no round can give are saved only if the person insists."""

    def draw() -> Html:
        say = screen.say
        why = paragraph("", say("pad.impossible", score=scores.spoken(screen, setup, points)))
        change = screen.button(say("pad.change"), partial(screen.open, back), "primary", test="change-score")
        keep = screen.button(say("pad.keep"), partial(_finish, screen, command), test="keep-score")
        return dialog(screen, "odd-score", say("pad.sure"), why, div("row", change, keep))

    if is_possible(setup.rules, points):
        _finish(screen, command)
    else:
        screen.open(draw)


def _overriding(screen: Screen, setup: Setup, round_id: int | None, points: tuple[int, ...] | None) -> Html:
    """Says what the cards give, if saving `points` would replace that."""
    verdict = _in_sight(screen.shown, round_id)
    if not verdict or not (verdict.turns or verdict.counts) or verdict.lost:
        return div("")
    from_cards = verdict.overruled if verdict.by_hand and verdict.overruled else verdict.points
    note = screen.say("pad.overrides", score=scores.spoken(screen, setup, from_cards))
    return div("", points != from_cards and paragraph("trouble", note, test="overrides"))


def _open_points(screen: Screen, setup: Setup, round_id: int | None, typed: dict[str, str]) -> None:
    def save(fields: Fields) -> None:
        typed.update(fields)
        points = tuple(whole_number(fields[f"points{side}"]) for side in range(setup.rules.sides))
        _save_points(screen, setup, points, ScoreByHand(round_id, points), draw)

    def draw() -> Html:
        box = partial(tag, "input", type="number", inputmode="numeric", min=0, max=MAX_ROUND_POINTS, required=True)
        boxes = (
            field(name, box(name=f"points{side}", value=typed.get(f"points{side}"), test=f"points-{side}"))
            for side, name in enumerate(side_names(screen, setup))
        )
        hint = screen.say("pad.points_hint")
        button = tag("button", "primary", screen.say("edit.save"), test="save")
        form = screen.form(
            save,
            "stack",
            paragraph("hint", hint),
            boxes,
            _overriding(screen, setup, round_id, None),
            button,
            data_change=screen.action(typed.update),
        )
        return dialog(screen, "hand-score", screen.say("pad.points_only"), form)

    screen.open(draw)


def _control(screen: Screen, tallies: Tallies, counter: Counter, side: int, label: str) -> Html:
    count = tallies.counts[counter][side]
    name = f"{counter}-{side}"
    if IN_DECK.get(counter) == 1:
        give = partial(tallies.set, counter, side, 1)
        attributes = {"aria_label": label, "disabled": not tallies.in_deck(counter), "test": name}
        return choice(screen, "✓" * count, bool(count), give, f"side{side}", **attributes)

    def step(sign: str, by: int, test: str) -> Html:
        def act() -> None:
            tallies.set(counter, side, tallies.counts[counter][side] + by)

        return screen.button(sign, act, aria_label=f"{label} {sign}", test=f"{test}-{name}")

    return div("stepper", step("−", -1, "fewer"), tag("b", f"side{side}", count, test=name), step("+", 1, "more"))


def _row(screen: Screen, setup: Setup, tallies: Tallies, counter: Counter) -> list[Content]:
    say = screen.say
    label = screen.say(f"counter.{counter}")
    tie = counter is Counter.MOST_CARDS and choice(screen, say("pad.tie"), tallies.tied, tallies.tie, "tie", test="tie")
    controls = (
        _control(screen, tallies, counter, side, f"{label}: {name}")
        for side, name in enumerate(side_names(screen, setup))
    )
    return [join(span("unshared" * (counter in tallies.unshared), label), tie), *controls]


def _missing_button(screen: Screen, tallies: Tallies, pad: Callable[[], Html]) -> Html:
    """For a deck that lacks a card which scores. The lack of any other changes nothing on the pad."""
    say = screen.say

    def toggle(card: Card) -> None:
        tallies.toggle_missing(card)
        screen.open(pad)

    def draw() -> Html:
        faces = (
            screen.button(
                cards.face(card),
                partial(toggle, card),
                "bare",
                aria_pressed=str(card in tallies.missing).lower(),
                disabled=card not in tallies.missing and len(tallies.missing) == MOST_CARDS_SHORT,
                test=f"pick-{card}",
            )
            for card in cards_in(SCORING_CARDS)
        )
        hint = paragraph("hint", say("pad.missing_hint"))
        return dialog(screen, "missing", say("slip.which_missing"), hint, div("row scoring-cards", faces))

    shortage = Shortage(len(tallies.missing), tallies.missing)
    label = screen.shortage(shortage) if shortage.cards else say("slip.short_deck")
    return screen.button(label, partial(screen.open, draw), "quiet", test="pad-missing")


def open_pad(screen: Screen, round_id: int | None) -> None:
    """With no `round_id`, for a round that nobody followed."""
    setup = setup_of_round(screen.tapped_on, round_id)
    verdict = _in_sight(screen.tapped_on, round_id)
    rules = setup.rules
    tallies, typed = _draft_for(screen, setup, round_id)

    def filled() -> tuple[Tally, ...]:
        return tuple(tallies.of(side) for side in range(rules.sides))

    def draw() -> Html:
        say = screen.say
        points = tuple(tally.points(rules) for tally in filled())
        unshared = tallies.unshared
        rows = [_row(screen, setup, tallies, counter) for counter in counters(rules)]
        rows.append([say("breakdown.points"), *(span("sum", total, test="pad-points") for total in points)])
        missing = say("pad.unshared", things=", ".join(say(f"counter.{counter}") for counter in unshared))
        buttons = (
            screen.button(
                say("edit.save"),
                lambda: _finish(screen, FillPad(round_id, filled(), tallies.missing)),
                "primary",
                disabled=bool(unshared),
                test="save",
            ),
            screen.button(
                say("pad.points_only"),
                partial(_open_points, screen, setup, round_id, typed),
                "quiet",
                test="points-only",
            ),
            _missing_button(screen, tallies, draw),
        )
        return dialog(
            screen,
            "pad",
            say("pad.title"),
            paragraph("hint", _hint(screen, setup, verdict)),
            div("pad", grid(scores.head(screen, setup), rows), data_sides=rules.sides),
            div("", paragraph("hint", missing, test="unshared"))
            if unshared
            else _overriding(screen, setup, round_id, points),
            div("row", buttons),
        )

    screen.open(draw)
