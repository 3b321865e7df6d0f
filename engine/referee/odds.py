"""How often the camera and the players do each thing. The referee weighs its readings of a round with these."""

# The camera
MISREAD = 0.005
MISREAD_SUIT_SHARE = 0.45
MISSED_PLAY = 0.01
MISSED_CAPTURING_PLAY = 0.2
MISSED_SWEEP = 0.02
MISSED_WHILE_BLIND = 0.6
MOST_TRUST = 0.998
STRAY_CARD_AFTER_ROUND = 0.1
STRAY_BEFORE_ROUND = 0.5
MOST_MISSED_IN_A_ROW = 4

# The players
OUT_OF_TURN = 0.004
GATHERED_BY_PARTNER, GATHERED_BY_ANYONE = 0.25, 0.08
# People also gather a pile for a neighbour, so a sweep from the wrong side is a weak sign by itself.
ON_SWEEP_ALONE = 0.3

# A new deal takes time, so a card that follows at once seldom opens one.
QUICK_SECONDS = 3.0
QUICK_AFTER_DEAL = 0.05

# Stopping short of 48 plays, when the table has gone quiet and when the next round has begun.
UNFINISHED_IN_LULL = 0.02
UNFINISHED_WHEN_OVER = 1e-7

# A score counts as certain while all its rivals together stay below this.
DOUBT = 0.05
DOUBT_MID_ROUND = 0.1
# With no camera there are no far-fetched readings to discount: any card that fits a ? is a rival.
DOUBT_UNFILMED = 1e-4
# Beyond this many unseen cards, or this many things explained away, a reading is a guess.
MOST_UNSEEN = 9
MOST_ODDITIES = 9
