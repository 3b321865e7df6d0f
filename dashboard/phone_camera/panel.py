"""The Camera page's share: the code that makes a phone the camera, and the link that does so for this browser."""

from __future__ import annotations

from dashboard.markup import Html, join, panel, paragraph, tag
from dashboard.pages import phones
from dashboard.screen import Screen
from pisti.phone_camera import INBOX


def phone_panel(screen: Screen) -> Html:
    say, links = screen.say, phones.shown_links(screen)
    steps = (tag("li", "", step) for step in say("sender.steps").splitlines())
    if INBOX.is_sending:
        body = join(paragraph("connected", say("sender.sending"), test="phone-connected"))
    else:
        body = join(links and (phones.code(screen, links.camera, "camera-link"), tag("ol", "steps", steps)))
    more = links and not INBOX.is_sending and phones.ways_on(screen)
    return panel(say("sender.panel"), phones.switch(screen), body, more, classes="phone-panel", test="phone-panel")


def browser_link(screen: Screen) -> Html:
    address = f"{screen.app.phones.codes.camera_path}?language={screen.language}"
    return tag("a", "button", screen.say("sender.browser"), href=address, target="_blank", test="browser-camera")
