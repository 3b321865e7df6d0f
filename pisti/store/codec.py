"""The engine's frozen values as JSON. Class and field names are the stored format."""

from __future__ import annotations

import json
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from engine.cards import Card

_hints = cache(get_type_hints)


def _plain(value: Any) -> Any:
    if isinstance(value, Card):
        return str(value)
    if is_dataclass(value):
        return {"type": type(value).__name__, **{f.name: _plain(getattr(value, f.name)) for f in fields(value)}}
    if hasattr(value, "_asdict"):
        return dict(value._asdict())
    return [_plain(part) for part in value] if isinstance(value, tuple) else value


def _typed(kind: Any, value: Any) -> Any:
    if value is None:
        return None
    if isinstance(kind, UnionType):
        options = [option for option in get_args(kind) if option is not type(None)]
        named = {option.__name__: option for option in options}
        return _typed(options[0] if len(options) == 1 else named[value["type"]], value)
    if get_origin(kind) is tuple:
        parts = get_args(kind)
        kinds = [parts[0]] * len(value) if parts[-1] is ... else parts
        return tuple(_typed(part_kind, part) for part_kind, part in zip(kinds, value, strict=True))
    if kind is Card:
        return Card.parse(value)
    if isinstance(value, dict):
        return kind(**{name: _typed(_hints(kind)[name], part) for name, part in value.items() if name != "type"})
    return kind(value) if issubclass(kind, Enum) else value


def encode(value: object) -> str:
    return json.dumps(_plain(value), separators=(",", ":"))


def decode(kind: Any, text: str) -> Any:
    """Raises ValueError if `text` is not a `kind`."""
    try:
        return _typed(kind, json.loads(text))
    except (KeyError, TypeError) as error:
        raise ValueError(f"not a stored value: {error}") from error
