"""Run the search, and say how far what it found can be relied on."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from engine.evidence import Arrival
from engine.referee import odds
from engine.referee.clues import Clues
from engine.referee.elimination import Outcome, outcomes
from engine.referee.query import NEARLY_A_ROUND, Ending, Query
from engine.referee.questions import Heaps, agree, shares
from engine.referee.search import Breadth, Search
from engine.referee.symptoms import is_card, plays_accounted_for
from engine.referee.turns import count_oddities, turns_of
from engine.round_facts import Claim, Entered
from engine.verdict import Answer, Origin, Turn

_QUICK, _USUAL = Breadth(10, 6e-3), Breadth(20, 4e-4)
_CAREFUL, _THOROUGH = Breadth(64, 1e-4), Breadth(200, 1e-6)
# An answer that leaves less than this of what was found can make a faint history the right one.
_UNSURPRISING = 0.1
# One that leaves less than this shows that the search was on the wrong track.
_ASTONISHING = 0.01


@dataclass(frozen=True)
class Findings:
    """Outcomes that are all complete, or all unfinished; `sureness` is the probability of that.

    `agreement` is the share of the search's weight that people's answers left. With none left, they were ignored.
    """

    clues: Clues
    outcomes: list[Outcome]
    sureness: float
    agreement: float

    @property
    def complete(self) -> bool:
        return self.outcomes[0].complete

    @cached_property
    def chances(self) -> dict[Heaps, float]:
        return shares((outcome.heaps, outcome.weight) for outcome in self.outcomes)

    @cached_property
    def scores(self) -> dict[Answer, float]:
        return shares((outcome.points, outcome.weight) for outcome in self.outcomes)

    @cached_property
    def best(self) -> Outcome:
        return self.likeliest(next(iter(self.scores)))

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        return turns_of(self.clues, self.best)

    def likeliest(self, points: Answer) -> Outcome:
        """The best outcome with these points, its blanks open to every card that its history allows."""
        scoring = [(_pistis(outcome), outcome) for outcome in self.outcomes if outcome.points == points]
        usual = next(iter(shares((pistis, outcome.weight) for pistis, outcome in scoring)))
        best = max((outcome for pistis, outcome in scoring if pistis == usual), key=lambda outcome: outcome.weight)
        filling = best.filling
        for other in self.outcomes:
            if other.history is best.history and other is not best:
                filling = filling.merged(other.filling)
        return replace(best, filling=filling)

    @cached_property
    def unseen(self) -> list[bool]:
        """For each turn of the best outcome, whether it is a card that the camera should have read, and did not."""
        cards = (step for step in self.best.history.steps() if step.move)
        return [
            step.missed or (step.card is None and not isinstance(self.clues.clues[step.clue].item, Entered))
            for step in cards
        ]

    @property
    def lost(self) -> bool:
        """Whether the best outcome takes so much explaining that it is a guess."""
        # Once a heap is counted, a typed ? hides nothing: the record says which cards captured.
        blanks = sum(self.unseen) if self.clues.query.holders else len(self.best.history.position.blanks)
        oddities = count_oddities(self.clues, self.turns)
        return not self.agreement or blanks > odds.MOST_UNSEEN or oddities > odds.MOST_ODDITIES

    @property
    def muddled(self) -> bool:
        """Whether so much was missed together that there is no telling where the unseen cards fell."""
        longest = max((len(list(run)) for unseen, run in itertools.groupby(self.unseen) if unseen), default=0)
        much = longest >= odds.SHAKY_RUN or sum(self.unseen) >= odds.SHAKY_UNSEEN or self.best.filling.rough
        return much or self.agreement < _ASTONISHING

    @property
    def shaky(self) -> bool:
        """Whether it is so muddled, or so poorly read, that the truth may not be among the outcomes."""
        return self.muddled or sum(1 - chance for chance in self._chances_read_right) >= odds.SHAKY_DOUBTS

    @property
    def troubled(self) -> bool:
        """Whether the camera was struggling or blind at some point, and missed a card."""
        return any(self.unseen) and any(clue.gap.struggling > 0.5 for clue in self.clues.clues)

    @property
    def patchy(self) -> bool:
        """Whether it was troubled, or missed many cards without a sign of that."""
        return self.troubled or sum(self.unseen) >= odds.PATCHY_UNSEEN

    @cached_property
    def _chances_read_right(self) -> list[float]:
        """For each card that the camera read and that was played, how sure the camera was of it."""
        played = {turn.item for turn in self.turns}
        arrivals = (item for item in self.clues.query.items if isinstance(item, Arrival) and item.id in played)
        return [item.trust * item.candidates[0][1] for item in arrivals if item.candidates]

    @property
    def _doubted(self) -> int:
        return sum(chance < odds.HESITANT_BELOW for chance in self._chances_read_right)

    @property
    def hesitant(self) -> bool:
        """Whether the camera doubted many of the cards that were played, and so is worse than the odds take it for."""
        return self._doubted >= odds.HESITANT_CARDS

    @property
    def groping(self) -> bool:
        """Whether it doubted or missed so many that it has probably missed others without a trace."""
        poorly_seen = self._doubted + sum(self.unseen)
        return poorly_seen >= max(odds.GROPING_CARDS, odds.GROPING_SHARE * len(self.turns))

    @property
    def flawless(self) -> bool:
        read = all(turn.origin is not Origin.DEDUCED for turn in self.turns)
        return read and len(self.turns) == sum(map(is_card, self.clues.query.items))


def _pistis(outcome: Outcome) -> tuple[tuple[int, int], ...]:
    return tuple((heap.pistis, heap.double_pistis) for heap in outcome.heaps)


@lru_cache(maxsize=4)
def _search(query: Query, breadth: Breadth) -> tuple[Clues, list[Outcome]]:
    """Remembered, since an answer mostly sifts the same outcomes again."""
    clues = Clues(query)
    found = (outcome for history in Search(clues).run(breadth) for outcome in outcomes(clues, history))
    return clues, [outcome for outcome in found if outcome.weight > 0]


def _sift(query: Query, breadth: Breadth, claims: Sequence[Claim], unfinished_odds: float) -> Findings | None:
    clues, found = _search(query, breadth)
    if not found:
        return None
    agreeing = [outcome for outcome in found if not outcome.complete or agree(outcome.heaps, claims)]
    agreement = sum(outcome.weight for outcome in agreeing) / sum(outcome.weight for outcome in found)
    kept = agreeing or found
    endings = shares((o.complete, o.weight * (1 if o.complete else unfinished_odds)) for o in kept)
    complete, sureness = next(iter(endings.items()))
    return Findings(clues, [outcome for outcome in kept if outcome.complete == complete], sureness, agreement)


def hopeless(query: Query) -> bool:
    """Whether too few plays were seen for any search to make a whole round of them."""
    return plays_accounted_for(query.items) < NEARLY_A_ROUND


def find(query: Query, claims: Sequence[Claim] = (), unfinished_odds: float = 1) -> Findings | None:
    """The outcomes that agree with people's claims, or None if no legal round fits the facts.

    During play only large doubts are looked for. Once it may have ended, the search is widened for small ones.
    `unfinished_odds` scales the weight that the query gives to stopping short.
    """
    in_play = query.ending is Ending.PLAYING and not claims
    breadth = (_QUICK if query.filmed else _USUAL) if in_play else _CAREFUL
    found = _sift(query, breadth, claims, unfinished_odds)
    if found and found.complete and breadth is _QUICK and not found.flawless:
        found = _sift(query, _CAREFUL, claims, unfinished_odds)
    # An answer may leave one history of a patchy round in the beam, and its rivals outside.
    answered = found is not None and (found.agreement < 1 or (found.complete and bool(query.slips.claims)))
    thin = not found or found.agreement < _UNSURPRISING or (answered and found.patchy)
    # With a count there is no need to try harder: people are asked for the piştis instead.
    if thin and not query.holders:
        found = _sift(query, _THOROUGH, claims, unfinished_odds)
    return found
