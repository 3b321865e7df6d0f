"""The dialogs that add, replace, move and remove a card."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from dashboard.dialogs import bluffs
from dashboard.dialogs.dialogs import dialog
from dashboard.runtime.markup import Html, div, paragraph, span, tag
from dashboard.runtime.screen import Screen
from dashboard.widgets import cards
from dashboard.widgets.shown_round import setup_of_round, verdict_of
from engine.cards import Card
from engine.game import Game
from engine.log.commands import (
    AddCard,
    CardInUse,
    Command,
    InsertCard,
    Outdated,
    RemoveCard,
    ReplaceCard,
    SetBluff,
    SetPlayer,
    SetShortage,
    SetTaker,
    SwapCards,
)
from engine.round_facts import Shortage
from engine.rules import MOST_CARDS_SHORT, Bluff, Slip, Taking
from engine.verdict import Turn

_SUGGESTIONS = 4


def _place(turns: tuple[Turn, ...], turn: Turn) -> int | None:
    """Where the turn is by now: the referee may have revised the round since it was tapped."""

    def identity(turn: Turn) -> object:
        return (turn.after, turn.player) if turn.item is None else turn.item

    return next((place for place, other in enumerate(turns) if identity(other) == identity(turn)), None)


def _summary(screen: Screen, round_id: int, turn: Turn) -> Html:
    who = cards.played_by(screen, setup_of_round(screen.shown, round_id), turn)
    words = tag("strong", "", who), span("", screen.say(f"origin.{turn.origin}"))
    seen = cards.picture(screen, screen.shown.game_id, turn.item, turn.sweep)
    return div("turn-summary", seen, cards.face(turn.card), div("words", words), test="edited")


def _conflict(screen: Screen, command: ReplaceCard | InsertCard, holder: Turn) -> Html:
    say = screen.say
    swap = isinstance(command, ReplaceCard) and screen.button(
        say("edit.swap"), partial(screen.finish, SwapCards(command.round, command.turn, holder)), "primary", test="swap"
    )
    take = screen.button(say("edit.take"), partial(screen.finish, replace(command, take=True)), test="take")
    cancel = screen.button(say("edit.cancel"), partial(screen.open, None), "quiet")
    title = say("edit.in_use", card=holder.card.pretty if holder.card else "?")
    return dialog(screen, "conflict", title, _summary(screen, command.round, holder), div("stack", swap, take, cancel))


def _try(screen: Screen, command: ReplaceCard | InsertCard) -> None:
    try:
        screen.finish(command)
    except CardInUse as conflict:
        screen.open(partial(_conflict, screen, command, conflict.turn))


def add_card(screen: Screen, card: Card | None, bluff: Bluff = Bluff.NONE) -> None:
    try:
        screen.finish(AddCard(card, bluff))
    except CardInUse as conflict:
        shown = screen.visitor.snapshot()
        if game := shown.game:
            at_the_end = InsertCard(shown.round_ids[-1], game.rounds[-1].turns[-1], card, bluff=bluff)
            screen.open(partial(_conflict, screen, at_the_end, conflict.turn))


def open_adding(screen: Screen) -> None:
    def draw() -> Html:
        game = screen.shown.game
        bluff = bluffs.button(screen, game, partial(add_card, screen)) if game else None
        return dialog(
            screen, "adding", screen.say("edit.next_card"), cards.picker(screen, partial(add_card, screen), bluff)
        )

    screen.open(draw)


def _open_inserting(screen: Screen, round_id: int, after: Turn | None) -> None:
    def pick(card: Card | None) -> None:
        _try(screen, InsertCard(round_id, after, card))

    screen.open(lambda: dialog(screen, "inserting", screen.say("edit.missed_card"), cards.picker(screen, pick)))


def _tools(screen: Screen, round_id: int, turns: tuple[Turn, ...], place: int) -> Iterator[Html]:
    say = screen.say
    turn = turns[place]
    before = turns[place - 1] if place else None
    after = turns[place + 1] if place + 1 < len(turns) else None
    insert = partial(_open_inserting, screen, round_id)
    yield screen.button(say("edit.insert_before"), partial(insert, before), test="insert-before")
    yield screen.button(say("edit.insert_after"), partial(insert, turn), test="insert-after")
    for label, other, name in ((say("edit.earlier"), before, "earlier"), (say("edit.later"), after, "later")):
        swap = partial(screen.finish, SwapCards(round_id, turn, other or turn))
        yield screen.button(label, swap, disabled=other is None, test=name)
    if turn.bluff or bluffs.allowed_after(setup_of_round(screen.shown, round_id).rules, turns[:place]):
        mark = partial(bluffs.ask, screen, lambda bluff: screen.finish(SetBluff(round_id, turn, bluff)), Bluff)
        yield screen.button(say("bluff.face_down"), mark, test="was-bluff")
    yield screen.button(say("edit.remove"), partial(screen.finish, RemoveCard(round_id, turn)), "danger", test="remove")


def _choose(screen: Screen, title: str, choices: Sequence[tuple[str, Command, str]]) -> None:
    """Each choice has its words, what it does, and its name in tests."""

    def draw() -> Html:
        buttons = (
            screen.button(words, partial(screen.finish, command), "answer", test=test)
            for words, command, test in choices
        )
        return dialog(screen, "choosing", title, div("stack outcomes", buttons))

    screen.open(draw)


def _slips(screen: Screen, round_id: int, turns: tuple[Turn, ...], place: int) -> Iterator[Html]:
    """What the table may have let stand at this card."""
    say = screen.say
    turn = turns[place]
    if turn.player is None:
        return
    setup = setup_of_round(screen.shown, round_id)
    others = (player for player in range(setup.rules.players) if player != turn.player)
    players = [
        (screen.player_name(setup, other), SetPlayer(round_id, turn, other), f"player-{other}") for other in others
    ]
    yield screen.button(
        say("slip.someone_else"), partial(_choose, screen, say("slip.who_played"), players), test="someone-else"
    )
    if turns[place - 1].taker is not None or turn.bluff:
        return
    if turn.taker is not None:
        leave = partial(screen.finish, SetTaker(round_id, turn, None))
        yield screen.button(say("slip.nobody_took"), leave, test="nobody-took")
    on_lone_card = place > 1 and turns[place - 2].taker is not None
    takers = []
    for side in range(setup.rules.sides):
        name = screen.side_name(setup, side)
        if side != turn.taker:
            takers.append((name, SetTaker(round_id, turn, Taking(side)), f"taker-{side}"))
        if on_lone_card and (side != turn.taker or turn.slip is Slip.TAKEN):
            takers.append(
                (say("slip.as_pisti", name=name), SetTaker(round_id, turn, Taking(side, pisti=True)), f"pisti-{side}")
            )
    label = say("slip.someone_took" if turn.taker is None else "slip.other_side")
    take = (
        partial(screen.finish, takers[0][1])
        if len(takers) == 1
        else partial(_choose, screen, say("slip.who_took"), takers)
    )
    yield screen.button(label, take, test="other-took")


def open_missing(screen: Screen, round_id: int) -> None:
    """Name a card that the deck lacks. To name a second, it is opened again."""
    verdict = verdict_of(screen.tapped_on, round_id)
    known = Shortage(verdict.cards_short, verdict.missing) if verdict else Shortage()

    def pick(card: Card | None) -> None:
        named = (*known.named, card) if card else known.named
        screen.finish(SetShortage(round_id, Shortage(known.cards + 1, named)))

    def draw() -> Html:
        say = screen.say
        whole = partial(screen.finish, SetShortage(round_id, Shortage()))
        so_far = bool(known.cards) and div(
            "row",
            span("", screen.shortage(known)),
            screen.button(screen.shortage(Shortage()), whole, test="whole-deck"),
        )
        more = known.cards < MOST_CARDS_SHORT and (
            paragraph("hint", say("slip.missing_hint")),
            cards.picker(screen, pick, unknown=say("slip.scores_nothing")),
        )
        return dialog(screen, "missing", say("slip.which_missing"), so_far, more)

    screen.open(draw)


def open_editor(screen: Screen, game: Game, round_id: int, tapped: Turn) -> None:
    """It goes on showing the card that was tapped. If that is changed meanwhile, saving shows both and asks."""
    opened_on = verdict_of(screen.tapped_on, round_id)
    turns = opened_on.turns if opened_on else ()
    place = _place(turns, tapped)
    if place is None:
        raise Outdated("that card has changed meanwhile")

    def pick(card: Card | None) -> None:
        _try(screen, ReplaceCard(round_id, tapped, card))

    def draw() -> Html:
        title = screen.say("edit.which_card")
        verdict = verdict_of(screen.shown, round_id)
        if not verdict or _place(verdict.turns, tapped) is None:
            return dialog(screen, "editor", title, paragraph("", screen.say("refused.outdated")))
        likely = [card for card in tapped.suggestions if card != tapped.card][:_SUGGESTIONS]
        buttons = [screen.button(cards.face(card), partial(pick, card), "bare", test="suggestion") for card in likely]
        suggestions = div("suggestions", span("hint", screen.say("edit.perhaps")), buttons) if likely else None
        top = div("editor-top", _summary(screen, round_id, tapped), suggestions)
        slips = div("row tools", _slips(screen, round_id, turns, place))
        tools = div("row tools", _tools(screen, round_id, turns, place))
        return dialog(screen, "editor", title, top, cards.picker(screen, pick), slips, tools)

    screen.open(draw)
