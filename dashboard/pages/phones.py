"""The code that lets phones in. Only the host sees it."""

from __future__ import annotations

import segno

from dashboard.markup import Html, panel, paragraph, tag
from dashboard.screen import Screen
from pisti.listening import LOOPBACK


def draw(screen: Screen) -> Html:
    invitation, say = screen.app.invitation, screen.say
    if not invitation:
        return panel(
            say("phones.title"), paragraph("", say("phones.off")), tag("code", "", "pisti --lan"), classes="solo"
        )
    code = segno.make(invitation.link, error="m").svg_data_uri(scale=8, light="#fff")
    return panel(
        say("phones.title"),
        invitation.address == LOOPBACK and paragraph("notice warning", say("phones.no_network")),
        paragraph("", say("phones.scan")),
        tag("img", "qr", src=code, alt=say("phones.title"), test="qr"),
        tag("code", "", invitation.link, test="link"),
        paragraph("hint", say("phones.secret")),
        classes="solo",
    )
