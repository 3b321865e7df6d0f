"""Pişti without pictures: cards, rules, rounds, records and the referee. No I/O and no clock."""
