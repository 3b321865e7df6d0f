"""The dashboard's words, from `words/`."""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "tr": "Türkçe", "eu": "Euskara"}
LANGUAGE_COOKIE = "pisti-language"


@cache
def phrases(language: str) -> dict[str, str]:
    """By `section.name`."""
    topics = sorted((Path(__file__).with_name("words") / language).glob("*.toml"))
    sections = tomllib.loads("\n".join(topic.read_text(encoding="utf-8") for topic in topics))
    return {f"{section}.{name}": text for section, texts in sections.items() for name, text in texts.items()}


def preferred_language(chosen: str | None, accept_language: str) -> str:
    """The one chosen with the switch, or the first of the browser's that we have."""
    accepted = (entry.partition(";")[0].partition("-")[0].strip().lower() for entry in accept_language.split(","))
    return next((language for language in (chosen, *accepted) if language and language in LANGUAGES), "en")
