"""How often the camera and the players do each thing. The referee weighs its readings of a round with these."""

# The camera
MISREAD = 0.004
MISREAD_SUIT_SHARE = 0.4
MISSED_PLAY = 0.01
MISSED_CAPTURING_PLAY = 0.15
MISSED_SWEEP = 0.02
MISSED_WHILE_BLIND = 0.6
MOST_TRUST = 0.998
STRAY_CARD_AFTER_ROUND = 0.1
MOST_MISSED_IN_A_ROW = 4

# The players, as multiples of a card drawn at random
MATCHING = 3.0
JACK_TAKING = 1.3
JACK_WASTED = 0.25
# A jack is kept for a pile worth taking: this scales JACK_TAKING on piles of one, two and more cards.
JACK_BY_PILE = (0.55, 0.85, 1.3)
OTHER_CARD = 0.85
OUT_OF_TURN = 0.004

# A new deal takes time, so a card that follows at once seldom opens one.
QUICK_SECONDS = 3.0
QUICK_AFTER_DEAL = 0.1

# Stopping short of 48 plays, when the table has gone quiet and when the next round has begun.
UNFINISHED_IN_LULL = 0.02
UNFINISHED_WHEN_OVER = 1e-7

# A score counts as certain while all its rivals together stay below this.
DOUBT = 0.075
DOUBT_MID_ROUND = 0.2
# Beyond this many unseen cards, or this many things explained away, a reading is a guess.
MOST_UNSEEN = 9
MOST_ODDITIES = 9
