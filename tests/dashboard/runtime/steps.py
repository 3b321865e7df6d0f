"""What people and the camera do at a table with two screens."""

from engine.cards import Card
from engine.evidence import Arrival
from tests.support.games import film


def turns(computer):
    return " ".join(str(turn.card) for turn in computer.game.rounds[-1].turns)


def fill_in_the_pad(device, pistis_of=0):
    """10 to 6, and a pişti."""
    device.press(*["more-aces-0"] * 4, *["more-jacks-0"] * 4, "two_of_clubs-0", "ten_of_diamonds-1", "most_cards-1")
    device.tap(f"more-pistis-{pistis_of}")


def sees(computer, text, t=0):
    seen = [
        Arrival(id=0, t=t + place, candidates=((Card.parse(word.lstrip("^")), 0.999),), turned=word.startswith("^"))
        for place, word in enumerate(text.split())
    ]
    film(computer.table, seen)
