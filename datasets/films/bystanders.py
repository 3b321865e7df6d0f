"""What moves without being part of the game: idle hands, a glass of tea, shadows."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence

from datasets.films.plan import Mishap
from datasets.films.scene import REACH_TIME, Scene
from datasets.films.stage import Kind, Pose
from engine.cards import Card

_CLEAR_OF_PILE = 1.5


def idle_hand(scene: Scene, player: int) -> None:
    """A hand rests near the pile for a few seconds and fidgets, while play goes on."""
    seat, time = scene.layout.seats[player], scene.now + REACH_TIME
    place = seat * complex(scene.rng.uniform(_CLEAR_OF_PILE, 2.4), scene.rng.uniform(0.6, 1.4))
    path = [(time, place)]
    for _ in range(int(scene.rng.integers(1, 4))):
        fidget = time + scene.rng.uniform(0.4, 1.2)
        time = fidget + 0.3
        path += [(fidget, path[-1][1]), (time, place + scene.scatter(0.25))]
    scene.reach(player, path, left_arm=True)


def reach_across(scene: Scene, player: int) -> None:
    """An arm stretches over the pile for something on the far side. Play waits for it."""
    far = scene.pile_place - scene.layout.seats[player] * complex(2, scene.rng.uniform(-0.6, 0.6))
    scene.reach(
        player, [(scene.wait(REACH_TIME), far), (scene.wait(0.3, 1.5), far + scene.scatter(0.3))], left_arm=True
    )
    scene.wait(0.2)


def hold_cards(scene: Scene, player: int, cards: Sequence[Card], place: complex, kind: Kind, seconds: float) -> float:
    """A fan of `cards` comes into view, sways at `place`, and leaves. Returns when it is gone; the clock stays."""
    seat, rest, rng = scene.layout.seats[player], scene.layout.hands[player], scene.rng
    path, unsteady = [(scene.now + REACH_TIME, place)], rng.uniform(0.01, 0.12)
    while path[-1][0] < scene.now + seconds:
        path.append((path[-1][0] + rng.uniform(0.3, 0.8), place + scene.scatter(unsteady)))
    scene.reach(player, path, grip=rng.uniform(0.3, 0.55), left_arm=True)
    path.append((path[-1][0] + REACH_TIME, rest))
    upright = scene.askew(seat, 0.2)
    for number, card in enumerate(cards):
        along = number - (len(cards) - 1) / 2
        offset, time = -0.24j * along * seat, scene.now
        piece = scene.stage.add(kind, time, Pose(rest + offset, upright + 0.22 * along, 1), card)
        for then, at in path:
            piece.move(time, then, piece.pose._replace(at=at + offset))
            piece.vanishes = time = then
    return path[-1][0]


def serve_tea(scene: Scene) -> None:
    """A glass stands there all film long, and the nearest player shifts it now and then."""
    rng, layout = scene.rng, scene.layout
    drinker = min(range(len(layout.hands)), key=lambda player: abs(layout.hands[player] - layout.glass))
    glass = scene.stage.add(Kind.GLASS, 0, Pose(layout.glass))
    for time in _moments(scene, 25, 50):
        shifted = Pose(layout.glass + scene.scatter(0.3), rng.uniform(-1, 1))
        scene.reach(drinker, [(time, glass.pose.at), (time + 0.8, shifted.at)], left_arm=True)
        glass.move(time, time + 0.8, shifted)


def cast_shadows(scene: Scene) -> None:
    """Somebody out of sight passes under the lamp."""
    for time in _moments(scene, 4, 12):
        heading = scene.rng.uniform(0, math.tau)
        middle, half_way = scene.scatter(1.5), cmath.rect(max(map(abs, scene.layout.hands)) + 2, heading)
        shadow = scene.stage.add(Kind.SHADOW, time, Pose(middle - half_way, heading))
        shadow.vanishes = time + scene.rng.uniform(1.5, 4)
        shadow.move(time, shadow.vanishes, Pose(middle + half_way, heading), abrupt=True)


def _moments(scene: Scene, shortest_gap: float, longest_gap: float) -> list[float]:
    """Times spread over what has been scripted, outside the pause."""
    moments, time = [], 0.0
    while (time := time + scene.rng.uniform(shortest_gap, longest_gap)) < scene.now:
        moments.append(time)
    pauses = [incident for incident in scene.incidents if incident.mishap is Mishap.PAUSE]
    return [time for time in moments if not any(pause.start - 4 < time < pause.end for pause in pauses)]
