"""Seeded generators of training scenes, filmed games and noisy evidence."""
