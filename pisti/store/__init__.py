"""Saved games, in one SQLite file."""

from pisti.store.database import NewerDatabase, StoreTrouble, data_folder
from pisti.store.games import MAX_PICTURES, Camerawork, OpenGame, SavedGame, Store

__all__ = [
    "MAX_PICTURES",
    "Camerawork",
    "NewerDatabase",
    "OpenGame",
    "SavedGame",
    "Store",
    "StoreTrouble",
    "data_folder",
]
