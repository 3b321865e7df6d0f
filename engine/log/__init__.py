"""A game as a log of evidence and corrections. The score is a function of the log."""
