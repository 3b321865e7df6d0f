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
from pisti.household import household

ASSETS = Path(__file__).with_name("assets")
_TICK_SECONDS = 0.3
# The browser warns that it is out of touch when these stop coming.
_HEARTBEAT_SECONDS = 4
_LOADER = """
export default async function (parts) {
  (await import(`${location.origin}/assets/surface.js`)).update(parts);
}
"""


def _heartbeat() -> int:
    return int(time.monotonic() / _HEARTBEAT_SECONDS)


def _screen() -> Screen:
    if "screen" not in st.session_state:
        headers = st.context.headers
        language = preferred_language(st.context.cookies.get(LANGUAGE_COOKIE), headers.get("accept-language", ""))
        st.session_state.screen = Screen(household(), headers.get(ROLE_HEADER) == Role.HOST, language)
    screen: Screen = st.session_state.screen
    return screen


@st.fragment(run_every=_TICK_SECONDS)
def _rerun_on_news() -> None:
    # It also runs as part of `main`, where a rerun could go round for ever.
    just_sent = st.session_state.pop("just_sent", False)
    if not just_sent and (frame.news(_screen()), _heartbeat()) != st.session_state.sent:
        st.rerun()


def main() -> None:
    st.set_page_config(page_title="Pişti", page_icon=(ASSETS / "icons/app.svg").read_text(encoding="utf-8"))
    screen = _screen()
    tapped = screen.handle(st.session_state.get("surface", {}).get("taps") or ())
    news = frame.news(screen)
    if tapped or news != st.session_state.get("sent", (None,))[0]:
        st.session_state.html = frame.draw(screen)
    st.session_state.sent, st.session_state.just_sent = (news, _heartbeat()), True
    data = {"html": st.session_state.html, "handled": screen.taps_handled, "heartbeat": _heartbeat()}
    st.components.v2.component("pisti", js=_LOADER)(key="surface", data=data, on_taps_change=lambda: None)
    _rerun_on_news()
