"""Who sat where in each round, through swaps and take-overs, and what each of them made."""

from __future__ import annotations

import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

from engine.amendments import Amendment, SeatSwap, Substitution
from engine.game import Game, Setup
from engine.rules import Bluff, Slip
from engine.verdict import Turn, Verdict


def name_key(name: str) -> str:
    """The same for one name in any letter case, with Turkish dotted and dotless i taken as one. Accents count."""
    return unicodedata.normalize("NFC", name).replace("İ", "i").replace("ı", "i").casefold()


class Company:
    """Everyone who has played in a game so far. `seated` has, for each seat, that person's place in `names`."""

    def __init__(self, setup: Setup) -> None:
        self.seated = list(range(setup.rules.players))
        self.names = [setup.name(player) for player in self.seated]

    def follow(self, change: Amendment) -> None:
        if isinstance(change, SeatSwap):
            self.seated[change.player], self.seated[change.other] = (
                self.seated[change.other],
                self.seated[change.player],
            )
        elif isinstance(change, Substitution):
            away = (person for person in range(len(self.names)) if person not in self.seated)
            back = next((person for person in away if name_key(self.names[person]) == name_key(change.name)), None)
            if back is None:
                self.names.append(change.name)
            self.seated[change.player] = len(self.names) - 1 if back is None else back


@dataclass(frozen=True, kw_only=True)
class Person:
    """One person's part in a game. `seat` and `side` are theirs now, and None if somebody has taken over from them.

    `pistis` includes double ones and believed bluffs. `bluffs` are all that they laid: `believed_bluffs`,
    `true_bluffs` and `false_bluffs`. `caught_bluffs` are other people's that they rightly challenged.
    Their slips are cards `out_of_turn`, won `piles_left` lying, and `piles_taken` unwon, which count for both partners.
    """

    name: str
    seat: int | None
    side: int | None
    rounds: int = 0
    pistis: int = 0
    believed_bluffs: int = 0
    true_bluffs: int = 0
    false_bluffs: int = 0
    caught_bluffs: int = 0
    out_of_turn: int = 0
    piles_left: int = 0
    piles_taken: int = 0

    @property
    def bluffs(self) -> int:
        return self.believed_bluffs + self.true_bluffs + self.false_bluffs

    @property
    def slips(self) -> int:
        return self.out_of_turn + self.piles_left + self.piles_taken


_BLUFF_FIELDS = {Bluff.BELIEVED: "believed_bluffs", Bluff.TRUE: "true_bluffs", Bluff.FALSE: "false_bluffs"}


def _is_own_pisti(turn: Turn, sides: int) -> bool:
    """One that another side took, and was allowed to count, is that side's and not the player's."""
    given_away = turn.slip is Slip.TAKEN and turn.taker != (turn.player or 0) % sides
    return bool(turn.pisti_points) and not given_away


def _slips(verdict: Verdict, players: int) -> Iterator[tuple[int, str]]:
    """The seat and the figure that each slip counts for."""
    for turn in verdict.plays:
        if turn.slip is Slip.TAKEN and turn.taker is not None:
            yield from ((seat, "piles_taken") for seat in range(turn.taker, players, len(verdict.heaps)))
        elif turn.slip and turn.player is not None:
            yield turn.player, "piles_left" if turn.slip is Slip.LEFT else "out_of_turn"


def _made_by_seat(verdict: Verdict, players: int) -> list[Counter[str]]:
    made = [Counter(rounds=1) for _ in range(players)]
    for turn in verdict.turns:
        if turn.player is not None and (turn.pisti_points or turn.bluff):
            made[turn.player]["pistis"] += _is_own_pisti(turn, len(verdict.heaps))
            if turn.bluff:
                made[turn.player][_BLUFF_FIELDS[turn.bluff]] += 1
                made[(turn.player + 1) % players]["caught_bluffs"] += turn.bluff is Bluff.FALSE
    for seat, figure in _slips(verdict, players):
        made[seat][figure] += 1
    # A side of one made what its heap shows, also in a round that was counted or kept on the pad.
    for own, heap, points in zip(made, verdict.heaps, verdict.points, strict=False):
        if len(verdict.heaps) == players and heap.points == points:
            own["pistis"], own["true_bluffs"] = heap.pistis + heap.double_pistis, heap.true_bluffs
            own["caught_bluffs"] = heap.caught_bluffs
    return made


def _seatings(game: Game, company: Company) -> Iterator[Verdict]:
    """Each round, with `company` seated as it was then. Afterwards it is seated as it is now."""
    waiting = deque(game.amendments)
    for count in range(len(game.rounds) + 1):
        while waiting and waiting[0].after == count:
            company.follow(waiting.popleft().change)
        if count < len(game.rounds):
            yield game.rounds[count]


def people(game: Game) -> tuple[Person, ...]:
    """Those who began the game, in their first turn order, and then those who took over."""
    rules = game.setup.rules
    company = Company(game.first_setup or game.setup)
    made = defaultdict[int, Counter[str]](Counter)
    for verdict in _seatings(game, company):
        for person, own in zip(company.seated, _made_by_seat(verdict, rules.players), strict=True):
            made[person].update(own)
    seats = {person: seat for seat, person in enumerate(company.seated)}
    sides = {person: rules.side_of(seat) for person, seat in seats.items()}
    return tuple(
        Person(name=name, seat=seats.get(person), side=sides.get(person), **made[person])
        for person, name in enumerate(company.names)
    )


@dataclass(frozen=True, kw_only=True)
class Lineup:
    """What two partners, or somebody alone, made in the rounds in which they were a side.

    `members` are places in `people(game)`. `pistis` come from the `tallied_rounds`, which leave out those of which only
    the points are known. `own_pistis` are those of them that each member was seen to make.
    """

    members: tuple[int, ...]
    own_pistis: tuple[int, ...]
    rounds: int = 0
    points: int = 0
    tallied_rounds: int = 0
    pistis: int = 0


def _with_round(lineup: Lineup, verdict: Verdict, side: int, seats: list[int]) -> Lineup:
    lineup = replace(lineup, rounds=lineup.rounds + 1, points=lineup.points + verdict.points[side])
    if tuple(heap.points for heap in verdict.heaps) != verdict.points:
        return lineup
    pistis = verdict.heaps[side].pistis + verdict.heaps[side].double_pistis
    makers = [turn.player for turn in verdict.turns if _is_own_pisti(turn, len(verdict.heaps)) and turn.player in seats]
    if len(makers) > pistis:
        # The pad has overruled the camera, and does not say whose pişti was none.
        makers = []
    own = tuple(before + makers.count(seat) for before, seat in zip(lineup.own_pistis, seats, strict=True))
    return replace(lineup, tallied_rounds=lineup.tallied_rounds + 1, pistis=lineup.pistis + pistis, own_pistis=own)


def lineups(game: Game) -> tuple[Lineup, ...]:
    company = Company(game.first_setup or game.setup)
    found: dict[tuple[int, ...], Lineup] = {}
    for verdict in _seatings(game, company):
        for side in range(game.setup.rules.sides):
            seats = sorted(game.setup.members(side), key=company.seated.__getitem__)
            members = tuple(company.seated[seat] for seat in seats)
            so_far = found.get(members) or Lineup(members=members, own_pistis=(0,) * len(members))
            found[members] = _with_round(so_far, verdict, side, seats)
    return tuple(found.values())
