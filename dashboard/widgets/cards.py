"""Drawn cards, the picker of all 52, and a turn with its picture."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Collection

from dashboard.runtime.markup import Content, Html, div, join, span, tag
from dashboard.runtime.screen import Fields, Screen
from engine.cards import DECK, RANKS, SUITS, Card
from engine.game import Setup
from engine.rules import Bluff
from engine.verdict import Turn


def face(card: Card | None) -> Html:
    if card is None:
        return span("card unknown", tag("b", "", "?"), data_card="?")
    parts = tag("b", "", RANKS[card.rank]), tag("i", f"suit {SUITS[card.suit]}")
    return span("card red" if card.is_red else "card", parts, role="img", aria_label=card.pretty, data_card=card)


def _key(card: Card, **attributes: object) -> Html:
    return tag("button", "bare", face(card), name="card", value=card, test=f"pick-{card}", **attributes)


def _rows(key: Callable[[Card], Html]) -> Html:
    return join(div("suit-row", (key(card) for card in DECK if card.suit == suit)) for suit in range(len(SUITS)))


_KEYS = _rows(_key)


def keys(chosen: Collection[Card], doubtful: Collection[Card]) -> Html:
    """All 52 as a form's buttons, with the `chosen` ones lit."""
    return _rows(lambda card: _key(card, aria_pressed=str(card in chosen).lower(), data_doubtful=card in doubtful))


def picker(screen: Screen, pick: Callable[[Card | None], object], *buttons: Content, unknown: str = "") -> Html:
    """Cards already played are not marked: remembering them is the players' skill."""

    def picked(fields: Fields) -> None:
        pick(Card.parse(fields["card"]) if fields["card"] else None)

    label = unknown or screen.say("edit.unknown_card")
    no_card = tag("button", "quiet", label, name="card", value="", test="pick-unknown")
    return screen.form(picked, "picker", _KEYS, div("other-keys", no_card, buttons))


def picture(screen: Screen, game_id: int | None, *evidence: int | None) -> Html | None:
    """What the camera saw, for the first of `evidence` that has a picture."""
    for number in evidence:
        if game_id is not None and number is not None and (jpeg := screen.visitor.picture(game_id, number)):
            address = f"/pictures/{game_id}/{number}?{zlib.crc32(jpeg)}"
            return tag("img", "seen", src=address, alt=screen.say("edit.picture"), loading="lazy", test="picture")
    return None


def played_by(screen: Screen, setup: Setup, turn: Turn) -> str:
    return screen.say("edit.turned_up") if turn.player is None else screen.player_name(setup, turn.player)


def outcome(screen: Screen, turn: Turn) -> Html | None:
    if turn.bluff in (Bluff.TRUE, Bluff.FALSE):
        key = "bluff.paid" if turn.bluff is Bluff.TRUE else "bluff.caught"
        return span("badge gold", screen.say(key, points=turn.bluff_points))
    if turn.pisti_points:
        return span("badge gold", f"Pişti +{turn.pisti_points}")
    return None if turn.taker is None else span("badge", screen.say("edit.captured"))
