from dataclasses import replace

import pytest

from engine.cards import Card
from engine.evidence import Arrival
from engine.referee import judge
from engine.round import Round
from engine.round_facts import Claim, Entered, RoundFacts
from engine.rules import Bluff, Rules
from engine.verdict import Topic
from tests.support.games import STANDARD, Evening, cards, points

BLUFFING = Rules(bluff=True, true_bluff=30, false_bluff=15)


def on_lone_card(lone, rules=BLUFFING):
    """Side 0 has taken the centre, side 1 has laid `lone`, and side 0 is to play."""
    game = Round(rules, cards("4D"))
    for card in cards(f"4S {lone}"):
        game.play(card)
    return game


@pytest.mark.parametrize(
    ("lone", "laid", "bluff", "gained", "pile"),
    [
        ("7H", "9S", Bluff.BELIEVED, (10, 0), ""),
        ("JH", "9S", Bluff.BELIEVED, (20, 0), ""),
        ("7H", "7S", Bluff.TRUE, (30, 0), ""),
        ("JH", "JS", Bluff.TRUE, (60, 0), ""),
        ("7H", "9S", Bluff.FALSE, (0, 15), "7H 9S"),
        ("7H", "JS", Bluff.FALSE, (0, 15), "7H JS"),
    ],
)
def test_what_each_outcome_gives(lone, laid, bluff, gained, pile):
    game = on_lone_card(lone)
    game.play(Card.parse(laid), bluff=bluff)
    assert (tuple(heap.play_points for heap in game.heaps), game.pile) == (gained, cards(pile))
    typed = [Entered(id=n, card=card) for n, card in enumerate(cards(f"4D 4S {lone} {laid}"))]
    verdict = judge(BLUFFING, RoundFacts(items=(*typed[:-1], replace(typed[-1], bluff=bluff))))
    assert (verdict.heaps, verdict.turns[-1].bluff) == (game.heaps, bluff)
    assert verdict.turns[-1].bluff_points + verdict.turns[-1].pisti_points == sum(gained)


@pytest.mark.parametrize(
    ("rules", "laid", "bluff"),
    [(STANDARD, "9S", Bluff.BELIEVED), (BLUFFING, "9S", Bluff.TRUE), (BLUFFING, "7S", Bluff.FALSE)],
)
def test_a_bluff_against_the_rules_or_the_cards_is_refused(rules, laid, bluff):
    with pytest.raises(ValueError, match="bluff"):
        on_lone_card("7H", rules).play(Card.parse(laid), bluff=bluff)


@pytest.mark.parametrize("seed", range(5))
def test_each_face_down_card_brings_one_prompt_and_the_answers_give_the_score(seed):
    evening = Evening(seed, replace(BLUFFING, players=2 + seed % 3, ace_pisti=20))
    played, evidence = next(watched for watched in iter(evening.round, None) if watched[0].bluffs)
    outcomes, claims = iter(played.bluffs.values()), ()
    for count, item in enumerate(evidence, 1):
        if isinstance(item, Arrival) and item.face_down:
            (question,) = judge(played.rules, RoundFacts(items=tuple(evidence[:count]), claims=claims)).questions
            assert (question.topic, question.subject) == (Topic.BLUFF, item.id)
            claims += (Claim(topic=Topic.BLUFF, subject=item.id, answers=((int(next(outcomes)),),)),)
    verdict = judge(played.rules, RoundFacts(items=tuple(evidence), claims=claims))
    assert [heap.play_points for heap in verdict.heaps] == [heap.play_points for heap in played.heaps]
    assert points(played) in (verdict.points, *verdict.rivals)
    assert Topic.BLUFF not in [question.topic for question in verdict.questions]


def test_without_the_house_rule_a_back_on_the_pile_is_ignored():
    played, evidence = Evening(0).round()
    back = Arrival(id=900, t=evidence[20].t, face_down=True)
    verdict = judge(STANDARD, RoundFacts(items=(*evidence[:21], back, *evidence[21:])))
    assert verdict.heaps == played.heaps and verdict.settled
