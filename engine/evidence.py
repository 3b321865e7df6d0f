from enum import IntEnum


class Surface(IntEnum):
    """What the camera sees at a spot on the table."""

    TABLE = 0
    FACE = 1
    BACK = 2
    HAND = 3
