"""What happens around the play: dealing, counting, gathering and shuffling."""

from __future__ import annotations

from datasets.deals import Deal
from datasets.drawing import pick
from datasets.films.scene import REACH_TIME, Scene
from datasets.films.stage import Kind, Pose
from engine.cards import DECK
from engine.rules import HAND_SIZE


def lay_out(scene: Scene, deal: Deal, dealer: int) -> None:
    """Put down the stock over its face-up bottom card, lay the centre cards, and turn up as many as it takes."""
    stage, place, seat = scene.stage, scene.layout.stocks[dealer], scene.layout.seats[dealer]
    held = Pose(scene.layout.hands[dealer], scene.askew(place, 0.2))
    outwards, scene.pile_place = place / abs(place), 0
    bottom = stage.add(Kind.CARD, scene.now, held._replace(face_up=1), deal.bottom)
    pack = stage.add(Kind.PACK, scene.now, held)
    start, end = scene.now, scene.wait(REACH_TIME)
    bottom.move(start, end, Pose(place + 0.55j * outwards, scene.askew(1j * outwards, 0.15), 1))
    pack.move(start, end, held._replace(at=place))
    scene.stock = [bottom, pack]

    path = [(end, place), (scene.wait(0.4), place)]
    for card in (*deal.hidden, *reversed(deal.played.up)):
        piece = stage.add(Kind.CARD, scene.now, pack.pose, card)
        piece.move(scene.now, scene.wait(0.3), Pose(scene.scatter(0.12), scene.askew(seat, 0.15)))
        scene.pile.append(piece)
        path += [(scene.now, piece.pose.at), (scene.wait(0.22), place)]
    to_turn = scene.pile[len(deal.hidden) :]
    scene.pile[len(deal.hidden) :] = to_turn[::-1]
    for piece in reversed(to_turn):
        lifted, laid = Pose(0.9 * seat, piece.pose.angle), Pose(scene.scatter(0.25), scene.askew(seat, 0.6), 1)
        path.append((scene.wait(0.4), piece.pose.at))
        for pose in (lifted, laid):
            piece.move(scene.now, scene.wait(0.3), pose)
            path.append((scene.now, pose.at))
        scene.reach(dealer, path)
        scene.wait(1.2, 1.5)
        path = []


def deal_hands(scene: Scene, dealer: int, last: bool) -> None:
    """Flick four cards to each player. The last deal uses up the stock, and the dealer takes its bottom card."""
    (bottom, pack), players = scene.stock, scene.plan.rules.players
    path = [(scene.wait(0.7, 1.1), pack.pose.at)]
    for number in range(HAND_SIZE * players - last):
        hand = scene.layout.hands[(dealer + 1 + number // HAND_SIZE) % players]
        card = scene.stage.add(Kind.CARD, scene.now, pack.pose)
        card.vanishes = scene.now + 0.4
        card.move(scene.now, card.vanishes, Pose(hand, scene.askew(hand, 1)), abrupt=True)
        flick = (hand - pack.pose.at) / abs(hand - pack.pose.at)
        path += [(scene.wait(0.09), pack.pose.at + flick / 3), (scene.wait(0.09, 0.13), pack.pose.at)]
    scene.reach(dealer, path)
    if last:
        pack.vanishes, scene.stock = path[-3][0], []
        scene.take_away(dealer, [bottom])
    scene.wait(1.5, 3)


def count_heaps(scene: Scene) -> None:
    """Each side in turn counts its cards face up onto the middle, and takes them back."""
    for side, heap in enumerate(scene.heaps):
        if not heap:
            continue
        home, path = scene.layout.heaps[side], []
        for piece in reversed(heap):
            path.append((scene.wait(0.25, 0.45), piece.pose.at))
            piece.move(scene.now, scene.wait(0.25), Pose(scene.scatter(0.35), scene.askew(home, 0.5), 1))
            path.append((scene.now, piece.pose.at))
        scene.reach(side, path)
        start, end = scene.wait(1.5, 2.5), scene.wait(0.6)
        scene.reach(side, [(start, 0), (end, home)])
        for piece in reversed(heap):
            piece.move(start, end, Pose(home + scene.scatter(0.12), scene.askew(home, 0.15)))
        scene.wait(0.8)


def riffle(scene: Scene, dealer: int) -> None:
    """Riffle the pack over the middle of the table so that the camera sees two dozen faces go by."""
    seat = scene.layout.seats[dealer]
    held = Pose(0.3 * seat, scene.askew(seat, 0.3), 1)
    start = scene.wait(REACH_TIME)
    for card in scene.rng.permutation(len(DECK))[:24].tolist():
        face = scene.stage.add(Kind.CARD, scene.now, held._replace(at=held.at + scene.scatter(0.08)), card)
        face.vanishes = scene.wait(0.07, 0.25)
    for left_arm, side in ((True, 0.45j), (False, -0.45j)):
        scene.reach(dealer, [(time, held.at + side * seat) for time in (start, scene.now)], left_arm=left_arm)
    scene.wait(1.5, 2.5)


def gather_and_shuffle(scene: Scene, dealer: int) -> None:
    """The next dealer pulls everything to the middle and shuffles there, showing the odd face."""
    seat, gathered = scene.layout.seats[dealer], []
    for group in filter(None, (scene.pile, scene.stock, *scene.heaps)):
        start, end = scene.wait(0.6, 0.9), scene.wait(0.6)
        scene.reach(dealer, [(start, group[-1].pose.at), (end, 0)])
        for piece in group:
            piece.move(start, end, Pose(scene.scatter(0.5), scene.askew(seat, 0.7), piece.pose.face_up))
        gathered += group
    scene.pile, scene.stock, scene.heaps = [], [], [[] for _ in scene.heaps]
    squared = Pose(0, scene.askew(seat, 0.2))
    start, end = scene.wait(0.7), scene.wait(0.5)
    for piece in gathered:
        piece.move(start, end, squared)
        piece.vanishes = end

    halves = [scene.stage.add(Kind.PACK, end, squared) for _ in range(2)]
    paths: list[list[tuple[float, complex]]] = [[(start, 0.5j * seat)], [(start, -0.5j * seat)]]
    for stroke in range(10):
        start, end = scene.now, scene.wait(0.25, 0.4)
        for half, path, sideways in zip(halves, paths, (1j * seat, -1j * seat), strict=True):
            half.move(start, end, Pose(sideways * (0.05 if stroke % 2 else 0.8), scene.askew(seat, 0.25)))
            path.append((end, half.pose.at + 0.3 * sideways))
        if stroke % 4 == 2:
            flashed = scene.stage.add(Kind.CARD, end, halves[1].pose._replace(face_up=1), pick(scene.rng, DECK))
            flashed.vanishes = scene.wait(0.2, 0.5)
    scene.reach(dealer, paths[0], left_arm=True)
    scene.reach(dealer, paths[1])
    scene.take_away(dealer, halves)
    scene.wait(1.5, 3)
