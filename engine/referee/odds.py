"""How often the camera and the players do each thing. The referee weighs the histories of a round with these."""

# A camera that is following play
MISREAD = 0.005
MISREAD_SUIT_SHARE = 0.45
MISSED_PLAY = 0.01
MISSED_CAPTURING_PLAY = 0.2
MISSED_SWEEP = 0.02
MOST_TRUST = 0.998
STRAY_CARD_AFTER_ROUND = 0.1
STRAY_BEFORE_ROUND = 0.5
WRONG_BOTTOM_CARD = 0.03

# Misses come in runs: the odds of a second, third and fourth in a row, and of each one more in a pause.
MISSED_AGAIN = (0.03, 0.2, 0.4)
MISSED_AGAIN_IN_PAUSE = 0.6
MISSED_START = 0.1

# A camera that is struggling, or blind. It starts and stops struggling with these odds at each report.
STARTS_STRUGGLING, STOPS_STRUGGLING = 0.003, 0.08
MISSED_PLAY_STRUGGLING = 0.08
MISSED_SWEEP_STRUGGLING = 0.7
MISSED_WHILE_BLIND = 0.6

# The players
OUT_OF_TURN = 0.004
# That a pile is left, or taken, against the rules. It is so rare that the card may rather have been misread.
PILE_SLIP = 0.008
GATHERED_BY_PARTNER, GATHERED_BY_ANYONE = 0.25, 0.08
# People also gather a pile for a neighbour, so a sweep from the wrong side is a weak sign by itself.
ON_SWEEP_ALONE = 0.3
# That an unseen card on a lone card was a bluff that was believed, where the rules allow one.
UNSEEN_BLUFF = 0.05

# A sweep as sure as this is asked about if no capture explains it.
SURE_SWEEP = 0.9
# With no more trust than this, there was no sign that the pile left.
UNSEEN_SWEEP = 0.05
# From this chance that the plays which nobody saw were the very last, the deck may be short.
MAY_BE_SHORT = 0.1

# A new deal takes time, so a card that follows at once seldom opens one.
QUICK_SECONDS = 3.0
QUICK_AFTER_DEAL = 0.05

# Stopping short of 48 plays: in a short lull, in a long one, and when the round is known to be over.
UNFINISHED_IN_SHORT_LULL = 0.1
UNFINISHED_IN_LONG_LULL = 0.02
UNFINISHED_WHEN_OVER = 1e-7

# That a card of a counted heap shows no index, before and after the number of cards is confirmed.
HIDDEN_IN_HEAP, HIDDEN_IN_WHOLE_HEAP = 0.02, 0.001

# A score counts as certain while all its rivals together stay below this.
DOUBT = 0.05
DOUBT_MID_ROUND = 0.1
DOUBT_AFTER_ERROR = 0.02
# The odds above fit a troubled or hesitant camera less well, and after a count people expect the last word.
DOUBT_TROUBLED = 0.005
HESITANT_CARDS, HESITANT_BELOW = 3, 0.9
# With so many cards doubted or unseen, and this share of all, the running score is not shown as certain.
GROPING_CARDS, GROPING_SHARE = 8, 0.3
DOUBT_COUNTED = 0.003
# With no camera there are no far-fetched histories to discount: any card that fits a ? is a rival.
DOUBT_UNFILMED = 1e-4

# From this many plays missed in a row, or in all, the search can overlook the truth, and the heaps must be checked.
SHAKY_RUN, SHAKY_UNSEEN = 3, 6
# Likewise once the camera's doubts add up to so many cards: in such a picture, the readings that seem sure fail too.
SHAKY_DOUBTS = 3
# From this many, the camera was worse than the odds take it for, though it showed no struggle.
PATCHY_UNSEEN = 4
# Beyond this many unseen cards, or this many things explained away, a history is a guess.
MOST_UNSEEN = 9
MOST_ODDITIES = 9
