"""The Streamlit script. Pages are HTML, which one component patches into the browser and which sends taps back.

Streamlit's own widgets would read names as Markdown, keep English captions, and blink when a card arrives.
"""

from __future__ import annotations

import time
from pathlib import Path

import streamlit as st

from dashboard import frame
from dashboard.language import LANGUAGE_COOKIE, preferred_language
from dashboard.screen import Screen
from pisti.access import ROLE_HEADER, Role
from pisti.application import application

ASSETS = Path(__file__).with_name("assets")
_POLL_SECONDS = 0.05
# The browser warns that it is out of touch when these stop coming.
_HEARTBEAT_SECONDS = 4
_LOADER = """
export default async function (parts) {
  (await import(`${location.origin}/assets/surface.js`)).update(parts);
}
"""


def _screen() -> Screen:
    if "screen" not in st.session_state:
        headers = st.context.headers
        language = preferred_language(st.context.cookies.get(LANGUAGE_COOKIE), headers.get("accept-language", ""))
        st.session_state.screen = Screen(application(), headers.get(ROLE_HEADER) == Role.HOST, language)
    screen: Screen = st.session_state.screen
    return screen


def _wait_for_news(screen: Screen) -> None:
    """A timed fragment would do, but each of its ticks costs the browser a render, and a card would wait for one."""
    deadline = time.monotonic() + _HEARTBEAT_SECONDS
    while time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
        # Reading the session's state is also what lets a tap or a closed tab interrupt this run.
        if frame.news(screen) != st.session_state.news:
            return


def main() -> None:
    st.set_page_config(page_title="Pişti", page_icon=(ASSETS / "icons/app.svg").read_text(encoding="utf-8"))
    screen, state = _screen(), st.session_state
    screen.handle(state.get("surface", {}).get("taps") or ())
    news = frame.news(screen)
    if news != state.get("news"):
        state.html = frame.draw(screen)
        state.news = news
    data = {"html": state.html, "handled": screen.taps_handled, "sent": time.time()}
    st.components.v2.component("pisti", js=_LOADER)(key="surface", data=data, on_taps_change=lambda: None)
    _wait_for_news(screen)
    st.rerun()
