"""Seeded films of whole games, with their truth. Start from `plan.FilmPlan` and `film.Film`."""
