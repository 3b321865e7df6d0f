"""Small JPEGs for people, with the pile zone and the cards read drawn on them."""

from __future__ import annotations

from collections.abc import Iterable

import cv2

from vision.geometry import Array, Box, shrunk
from vision.reading import Reading

_ZONE_COLOUR, _CARD_COLOUR, _TEXT_COLOUR = (80, 200, 245), (110, 190, 60), (255, 255, 255)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def jpeg(picture: Array, box: Box, side: int, readings: Iterable[Reading] = (), zone: Box | None = None) -> bytes:
    """`box` of the picture, with its longer side made `side` pixels."""
    box = box.within(Box.whole(picture))
    scale = side / max(box.width, box.height)
    view = shrunk(box.cut(picture), max(1, round(box.width * scale)), max(1, round(box.height * scale))).copy()

    def corners(inner: Box) -> tuple[tuple[int, int], tuple[int, int]]:
        left, top = round((inner.x - box.x) * scale), round((inner.y - box.y) * scale)
        return (left, top), (left + round(inner.width * scale), top + round(inner.height * scale))

    if zone:
        cv2.rectangle(view, *corners(zone), _ZONE_COLOUR, 2, cv2.LINE_AA)
    for reading in readings:
        (left, top), far = corners(reading.box)
        (width, height), _ = cv2.getTextSize(str(reading.card), _FONT, 0.5, 1)
        cv2.rectangle(view, (left, top), far, _CARD_COLOUR, 2, cv2.LINE_AA)
        cv2.rectangle(view, (left - 1, top - height - 6), (left + width + 5, top), _CARD_COLOUR, -1)
        cv2.putText(view, str(reading.card), (left + 2, top - 4), _FONT, 0.5, _TEXT_COLOUR, 1, cv2.LINE_AA)
    return cv2.imencode(".jpg", view, [cv2.IMWRITE_JPEG_QUALITY, 78])[1].tobytes()
