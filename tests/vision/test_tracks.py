"""Following cards from look to look, with readings made up for each case."""

import itertools

import numpy as np

from engine.cards import Card
from engine.evidence import Arrival, Surface, Sweep
from vision.geometry import Box
from vision.reading import Look, Reading
from vision.tracker.pile import Pile
from vision.tracker.reports import Reports
from vision.tracker.scout import Find
from vision.tracker.site import Site
from vision.tracker.tenure import Tenure
from vision.tracker.view import View

MIDDLE, WIDTH = 200 + 200j, 100
PICTURE = np.zeros((400, 400, 3), np.uint8)


def corner(card, turn=1, sureness=0.999, rival=None):
    """An index of a card that lies on the middle of the pile, turned by the complex number `turn`."""
    likelihoods = np.zeros(52)
    likelihoods[Card.parse(card)] = sureness
    likelihoods[Card.parse(rival or "KD")] += 1 - sureness
    return Reading(MIDDLE + turn * (-36 - 54j), turn * 15j, 1, likelihoods)


def whole(card, turn=1, **reading):
    return [corner(card, turn, **reading), corner(card, -turn, **reading)]


class Watched:
    def __init__(self):
        self.reports, self.t, self.latest = Reports(itertools.count(1).__next__, None), 0, {}
        self.pile = Pile(Site(MIDDLE, WIDTH), self.reports, 0)

    def sees(self, *readings, looks=3):
        """The table is bare if there are no readings."""
        surfaces = np.zeros((len(Surface), 32, 32), np.float32)
        surfaces[Surface.FACE if readings else Surface.TABLE] = 1
        for look in range(looks):
            self.t += 0.2
            fresh = [Reading(r.centre, r.down, r.presence, r.likelihoods) for r in readings]
            view = View(self.t, PICTURE, Look(Box.whole(PICTURE), fresh, surfaces), self.pile.site)
            self.pile.see(view, still=look > 0)
        self.latest |= {evidence.id: evidence for evidence, _ in self.reports.take(everything=True)}

    @property
    def believed(self):
        return " ".join("/" if isinstance(e, Sweep) else str(e.card) for e in self.latest.values() if e.trust > 0.5)


def test_a_pile_that_was_only_hidden_is_not_swept():
    table = Watched()
    table.sees(*whole("2S"))
    table.sees()
    table.sees(*whole("2S"))
    assert table.believed == "2S"


def test_a_smeared_landing_that_looks_like_a_swept_card_does_not_take_the_sweep_back():
    table = Watched()
    table.sees(*whole("2S"))
    table.sees()
    table.sees(*whole("2S", 1j, sureness=0.6, rival="2C"), looks=1)
    table.sees(*whole("2C", 1j))
    assert table.believed == "2S / 2C"


def test_a_card_that_lands_looking_like_a_buried_one_is_still_reported():
    table = Watched()
    table.sees(*whole("3C"))
    table.sees(corner("3C"), *whole("4S", 1j))
    table.sees(corner("3C", 0.7 + 0.7j, sureness=0.7, rival="3S"), looks=1)
    table.sees(*whole("3S", 0.7 + 0.7j, sureness=0.98, rival="3C"))
    assert table.believed == "3C 4S 3S"


def test_misreads_of_a_half_covered_corner_do_not_rename_its_card():
    table = Watched()
    table.sees(*whole("9D"), looks=2)
    table.sees(corner("6S", sureness=0.88), *whole("4H", 1j), looks=20)
    table.sees(*whole("6S", 0.7 + 0.7j))
    assert table.believed == "9D 4H 6S"


def test_the_live_picture_names_the_top_card_and_not_a_buried_corner():
    table = Watched()
    table.sees(*whole("8H"))
    table.sees(*whole("8H"), corner("4C", 1j), looks=5)
    assert (len(table.pile.cards), str(table.pile.top_card)) == (2, "8H")


def test_the_stocks_bottom_card_does_not_hold_the_piles_place_against_the_real_deal():
    tenure, stock = Tenure((), settled=False), Watched().pile
    for trust in (0.75, 0.85, 0.9):
        tenure.note(Arrival(id=1, t=0, candidates=((Card.parse("2C"), 1),), trust=trust, turned=True))
    turned_up = Find(2, Card.parse("QC"), Site(MIDDLE + 4 * WIDTH, WIDTH), whole=True, on_backs=True, run=1)
    assert tenure.yields_to(turned_up, stock) and tenure.was_mistaken(turned_up)
