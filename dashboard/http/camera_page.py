"""The page on the phone. `assets/sender/main.js` runs it, and shows whichever of its messages applies."""

from __future__ import annotations

from dashboard.runtime.markup import Content, Html, div, field, heading, join, paragraph, select, span, tag
from dashboard.widgets import cards
from dashboard.words.language import LANGUAGES, phrases
from pisti.camera.status import Advice, CameraState
from pisti.server.phone_camera import PhoneStatus

_SHARED_STYLES = ("base", "cards", "board", "dialogs", "pages", "settling")
_STYLES = (*(f"styles/{name}.css" for name in _SHARED_STYLES), "sender/page.css")
_READING = (CameraState.WATCHING, CameraState.HAND)
_NOT_READING = (CameraState.COVERED, CameraState.PAUSED, CameraState.LOST, CameraState.FAILED)
REFUSAL_STYLE = "background:#0a241c;color:#f6f1e3;font:20px sans-serif;max-width:28em;margin:20vh auto;padding:24px"
_WITHOUT_STARTING = Html("<style>#starting { display: none; }</style>")
# Modules run before the page counts as loaded. This line has to run on a browser that is too old for them.
_CHECK_STARTED = (
    "if (!window.senderStarted) { document.getElementById('starting').hidden = true;"
    " document.getElementById('too-old').hidden = false; }"
)


def _document(language: str, head: Content, body: Html) -> Html:
    opening = Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">')
    top = tag("head", "", opening, tag("title", "", phrases(language)["sender.title"]), head)
    return join(Html("<!doctype html>"), tag("html", "", top, body, lang=language))


def _notice(tone: str, *children: Content, **attributes: object) -> Html:
    return div(f"message {tone}", children, role="alert" if tone in ("alarm", "warning") else "status", **attributes)


def _messages(language: str) -> list[Html]:
    words = phrases(language)
    again = tag("button", "primary", words["sender.try_again"], data_start=True, test="try-again")
    reload = join(
        tag("button", "primary", words["sender.reload"], data_reload=True, test="reload"),
        span("next", words["sender.reload_hint"]),
    )
    reload_alone = tag("button", "primary", words["sender.reload"], data_reload=True)
    messages = {
        "starting": ("", words["sender.starting"], None),
        "denied": ("alarm", words["sender.denied"], again),
        "unsupported": ("alarm", words["sender.unsupported"], None),
        "too-old": ("alarm", words["sender.too_old"], None),
        "no-camera": ("alarm", words["sender.no_camera"], again),
        "interrupted": ("alarm", words["sender.interrupted"], again),
        "out-of-touch": ("alarm", words["sender.out_of_touch"], reload),
        "switched-off": ("alarm", words["sender.switched_off"], reload_alone),
        "paused": ("warning", f"{words['state.paused']}. {words['notice.not_counting']}", None),
        "taken": ("warning", words["sender.taken"], again),
        "old-code": ("alarm", words["sender.old_code"], None),
    }
    return [
        _notice(tone, span("", text), button, id=name, data_message=name, hidden=name != "starting", test=name)
        for name, (tone, text, button) in messages.items()
    ]


def _options(language: str) -> Html:
    words = phrases(language)
    others = (tag("a", "", name, href=f"?language={code}") for code, name in LANGUAGES.items() if code != language)
    buttons = (
        tag("button", "on-phone", words["sender.use_front"], id="use-front", test="use-front"),
        tag("button", "on-phone", words["sender.use_rear"], id="use-rear", hidden=True, test="use-rear"),
        tag("button", "on-phone", words["sender.dim_screen"], id="dim-screen", hidden=True, test="dim-screen"),
        tag("button", "icon mute", data_mute=True, aria_label=words["menu.sound"], test="mute"),
    )
    choices = ("no", words["options.off"]), ("yes", words["options.on"])
    return div(
        "phone-options",
        div("row", buttons),
        tag("button", "on-phone", words["sender.another_lens"], id="another-lens", hidden=True, test="another-lens"),
        tag("select", id="cameras", aria_label=words["sender.choose"], hidden=True, test="cameras"),
        field(words["options.voice"], select("voice", choices, None, data_voice=words["voice.test"], test="voice")),
        paragraph("notice warning no-voice", words["voice.missing"]),
        paragraph("hint on-phone", words["sender.phone_hint"]),
        paragraph("hint on-computer", words["sender.computer_hint"]),
        tag("header", "", span("brand", "Pişti"), div("row", others)),
    )


def draw(language: str) -> Html:
    words = phrases(language)
    head = (
        [Html(f'<link rel="stylesheet" href="assets/{name}">') for name in _STYLES],
        Html('<link rel="icon" href="assets/icons/app.svg">'),
        tag("script", type="module", src="assets/sender/main.js"),
    )
    notes = div(
        "notes",
        _messages(language),
        tag("noscript", "", _WITHOUT_STARTING, _notice("alarm", words["sender.too_old"])),
        div("stack", data_message="sending", hidden=True, id="status", test="sending"),
        _notice("warning", words["notice.dim"], id="dim", hidden=True, test="dim"),
        _notice("", words["sender.slow"], id="slow", hidden=True, test="slow"),
        _notice("warning", words["sender.low_battery"], id="low-battery", hidden=True, test="low-battery"),
        tag("button", "", words["sender.may_sleep"], id="may-sleep", hidden=True),
        tag("button", "on-phone", words["sender.allow_sound"], id="allow-sound", test="allow-sound"),
    )
    cover = div("", words["sender.score_hidden"], id="board-cover", role="alert", test="offline")
    score = div("score-frame", div("", id="board"), cover)
    veil = div("", words["sender.dimmed"], id="veil", hidden=True, test="veil")
    video = tag("video", muted=True, playsinline=True, autoplay=True)
    sender = div("sender", div("first-sight", score, video, notes), _options(language))
    body = tag("body", "", div("", sender, veil, id="pisti"), onload=_CHECK_STARTED)
    return _document(language, head, body)


def status(language: str, now: PhoneStatus) -> Html:
    """What the computer makes of the pictures."""
    words = phrases(language)
    if now.state is None:
        use = tag("button", "primary", words["sender.use"], data_use=True, test="use")
        return _notice("warning", span("", words["sender.unused"]), use, test="unused")
    if now.state in _NOT_READING:
        tone = "warning"
        text = f"{words[f'state.{now.state}']}. {words['notice.not_counting']}"
    elif not now.playing:
        tone = ""
        text = words["sender.ready"] if now.trusted else words["sender.connected"]
    elif now.state in _READING:
        tone = "good"
        text = words["sender.reading"]
    else:
        tone = ""
        text = words[f"state.{now.state}"]
    advice_tone = "good" if now.advice is Advice.GOOD else "advice"
    return join(
        _notice(tone, span("", text), now.card is not None and cards.face(now.card), test="reading"),
        now.advice and _notice(advice_tone, words[f"advice.{now.advice}"], data_advice=now.advice, test="advice"),
        now.too_small and _notice("warning", words["notice.too_small"], test="too-small"),
    )


def refusal(language: str, phrase: str) -> Html:
    words = phrases(language)
    text = heading("", words["phones.refused"], test="refused"), paragraph("", words[phrase])
    return _document(language, None, tag("body", "", text, style=REFUSAL_STYLE))
