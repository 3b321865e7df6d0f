"""From a record's bytes, however they were saved, to keyed lines, words and cards."""

from __future__ import annotations

import codecs
import csv
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from engine.cards import Card

FORMAT_VERSION = 1
MAX_RECORD_BYTES = 2_000_000
SETTINGS = ("format", "players", "teams", "target", "jack-pisti", "ace-pisti", "last-card-pisti", "direction")
ROUND_KEYS = ("lead", "unsure", "up", "play", "score")

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad\x1a"))
_QUOTED = r'"(?:[^"]|"")*"'
_SIGN = "[♠♥♦♣♤♡♢♧❤][\ufe0e\ufe0f]?"
_CARD = re.compile(r"(?P<card>[^!@]+)(?P<captures>!)?(?:@(?P<player>[1-4]))?")


class RecordError(ValueError):
    """A record that cannot be scored. The message names the cause and the line."""


class MalformedRecord(RecordError):
    """The text is not written as a record."""


class IllegalRecord(RecordError):
    """The text describes a game that the rules do not allow."""


class Line(NamedTuple):
    number: int
    key: str | None
    value: str


class Written(NamedTuple):
    """One card as written: `9H`, `?`, `9H!` or `9H@2`."""

    line: int
    card: Card | None
    captures: bool
    player: int | None


def shortened(text: str) -> str:
    """Safe to quote in a one-line message."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= 30 else text[:30] + "…"


def decode(data: bytes) -> str:
    if len(data) > MAX_RECORD_BYTES:
        raise MalformedRecord(f"the file is too large for a game record (the limit is {MAX_RECORD_BYTES // 10**6} MB)")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif data.rstrip(b"\0").count(0) > len(data) // 8:
        encodings = ["utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"]
    else:
        encodings = ["utf-8", "cp1254"]
    for encoding in encodings:
        try:
            text = data.decode(encoding).rstrip("\0")
        except UnicodeDecodeError:
            continue
        if not re.search("[\0-\x08\x0e-\x19]", text):
            return text
    raise MalformedRecord("the file is not text, so it is not a game record")


def folded(text: str) -> str:
    """Without case or accents, so that `PİŞTİ`, `Pişti` and `pisti` are one word."""
    letters = unicodedata.normalize("NFKD", text.replace("ı", "i")).casefold()
    return " ".join("".join(letter for letter in letters if not unicodedata.combining(letter)).split())


def lines(text: str) -> Iterator[Line]:
    """The lines that hold something, without their comments."""
    for number, line in enumerate(re.split("\r\n|\r|\n", text.translate(_INVISIBLE)), 1):
        line = re.sub(f"({_QUOTED})|#.*", lambda match: match[1] or "", line).strip()
        if keyed := re.match(r"([^:：]*)[:：](.*)", line):
            yield Line(number, re.sub(r"[\s_–—-]+", "-", folded(keyed[1])), keyed[2].strip())
        elif line.strip(",; \t"):
            yield Line(number, None, line)


def words(value: str) -> list[str]:
    return [word for word in re.split(r"[\s,;]+", value) if word]


def names(value: str) -> list[str]:
    """Separated by commas, semicolons, tabs or else spaces; in double quotes if a name holds one of those."""
    bare = re.sub(_QUOTED, "", value)
    separator = next((mark for mark in ",;\t" if mark in bare), " ")
    fields = next(csv.reader([value[:1000]], delimiter=separator, skipinitialspace=True), [])
    return [name.strip() for name in fields if name.strip()]


def cards(line: Line) -> Iterator[Written]:
    # Phones put a space after an emoji and a full stop after a line.
    value = line.value.rstrip(".")
    if re.match(f"{_SIGN} ", value):
        value = re.sub(f"({_SIGN}) +", r"\1", value)
    for word in words(re.sub(f" +({_SIGN})(?![^\\s,;!@])", r"\1", value).replace(" !", "!")):
        match = _CARD.fullmatch(word)
        try:
            card = None if match and match["card"] == "?" else Card.parse(match["card"] if match else "")
        except ValueError:
            card = match = None
        if not match:
            raise MalformedRecord(
                f'"{shortened(word)}" on line {line.number} is not a card; write cards like 10D or QS'
            )
        yield Written(line.number, card, bool(match["captures"]), int(match["player"]) - 1 if match["player"] else None)
