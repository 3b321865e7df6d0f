"""A seeded evening of everything that people and a camera can do to a game."""

import random
from dataclasses import replace

from engine.cards import DECK
from engine.heap_count import HeapCount
from engine.log import commands as ask
from engine.pad import PistiTally, Tally
from engine.rules import Bluff

NAMES = ("Ayşe", "ayşe", "Cem", "Cem Can", 'Iñaki "K", #1', "2", "AS", "x: y", "@1")


def random_pad(rng, sides):
    def shares():
        holders = [rng.randrange(sides) for _ in range(4)]
        return [holders.count(side) for side in range(sides)]

    clubs, diamonds, most = (rng.randrange(sides) for _ in range(3))
    return tuple(
        Tally(
            aces=aces,
            jacks=jacks,
            two_of_clubs=side == clubs,
            ten_of_diamonds=side == diamonds,
            most_cards=side == most,
            pistis=PistiTally(rng.randrange(3), rng.randrange(2)),
        )
        for side, (aces, jacks) in enumerate(zip(shares(), shares(), strict=True))
    )


def _game_command(rng, rules):
    player, other = rng.sample(range(rules.players), 2)
    changed = rng.choice([{"target": rng.choice([60, 151, 900])}, {"ace_pisti": 30 - rules.ace_pisti}, {"bluff": True}])
    return rng.choice(
        [
            ask.RenamePlayer(player, rng.choice(NAMES)),
            ask.TakeOver(player, rng.choice(NAMES)),
            ask.SwapSeats(player, other, throughout=rng.random() < 0.3),
            ask.ChangeRules(replace(rules, **changed), rescore=rng.random() < 0.3),
            ask.Adjust(rules.side_of(player), rng.randint(-20, 20), rng.choice(["", *NAMES])),
        ]
    )


def _round_command(rng, rules, round_id):
    side = rng.randrange(rules.sides)
    return rng.choice(
        [
            ask.SetLeader(round_id, rng.randrange(rules.players)),
            ask.ScoreByHand(round_id, tuple(rng.randrange(20) for _ in range(rules.sides))),
            ask.FillPad(round_id, random_pad(rng, rules.sides)),
            ask.CountHeap(round_id, HeapCount.of(side, rng.sample(DECK, rng.randrange(30)))),
            *(
                [ask.AddCard(rng.choice(DECK))]
                if round_id is None
                else [ask.DiscardRound(round_id), ask.EndRound(round_id)]
            ),
        ]
    )


def _card_command(rng, round_id, turns):
    turn, card = rng.choice(turns), rng.choice([*DECK, None])
    return rng.choice(
        [
            ask.ReplaceCard(round_id, turn, card, take=True),
            ask.InsertCard(round_id, turn, card, take=True),
            ask.RemoveCard(round_id, turn),
            ask.SwapCards(round_id, turn, rng.choice(turns)),
            ask.SetBluff(round_id, turn, rng.choice(list(Bluff))),
        ]
    )


def random_command(rng: random.Random, game, round_ids):
    """Any but Undo and Redo. It may well be one that is refused."""
    rules, kind = game.setup.rules, rng.random()
    if kind < 0.25:
        return _game_command(rng, rules)
    if kind < 0.35 or not round_ids:
        return _round_command(rng, rules, None)
    round_id, verdict = rng.choice(list(zip(round_ids, game.rounds, strict=True)))
    if verdict.questions and verdict.questions[0].answers and kind < 0.5:
        return ask.AnswerQuestion(round_id, verdict.questions[0], rng.choice(verdict.questions[0].answers))
    return (
        _card_command(rng, round_id, verdict.turns)
        if verdict.turns and kind > 0.6
        else _round_command(rng, rules, round_id)
    )
