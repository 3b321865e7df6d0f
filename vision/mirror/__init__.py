"""Notice a mirrored picture, in a source or a photo, and flip it back."""

from vision.mirror.photo import read_either_way, unmirrored
from vision.mirror.source import Mirror, Unmirrored, flipped_zone

__all__ = ["Mirror", "Unmirrored", "flipped_zone", "read_either_way", "unmirrored"]
