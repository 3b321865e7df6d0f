"""Choose the camera and check its picture. Only the host gets here, since the whole picture may show held cards."""

from __future__ import annotations

from functools import partial

from dashboard import cards, dialogs
from dashboard.markup import Html, div, join, jpeg_url, panel, paragraph, span, tag
from dashboard.notices import is_lost
from dashboard.screen import Fields, Page, Screen
from pisti.camera_choice import SourceError, is_live, list_cameras
from pisti.camera_status import Advice, CameraState
from pisti.uploads import MAX_UPLOAD_GB, VIDEOS_KEPT

_SMALLEST_ZONE = 0.05
_CARDS_SHOWN = 6


def enter(screen: Screen) -> None:
    screen.go(Page.CAMERA)
    screen.app.cameras.preview()


def _use_address(screen: Screen, fields: Fields) -> None:
    if is_live(fields["address"]):
        screen.app.cameras.choose(fields["address"].strip())
    else:
        screen.notify("problem.bad_address")


def _use_upload(screen: Screen, fields: Fields) -> None:
    uploads, title = screen.app.uploads, screen.say("camera.video_refused")
    if not (video := uploads.path(fields["ticket"])):
        dialogs.tell(screen, title, screen.say("camera.upload_failed", gigabytes=MAX_UPLOAD_GB))
        return
    try:
        screen.app.cameras.choose(str(video))
    except SourceError:
        uploads.discard(video)
        dialogs.tell(screen, title, screen.say("camera.not_a_video"))
    uploads.tidy()


def _set_zone(screen: Screen, fields: Fields) -> None:
    x, y, width, height = (float(fields[name]) for name in ("x", "y", "width", "height"))
    if min(x, y) >= 0 and min(width, height) >= _SMALLEST_ZONE and max(x + width, y + height) <= 1.001:
        screen.app.cameras.set_zone((x, y, width, height))


def _choices(screen: Screen) -> Html:
    say, choose = screen.say, screen.app.cameras.choose
    plugged_in = [
        screen.button(found.name, partial(choose, str(found.number)), test="webcam") for found in list_cameras()
    ]
    box = tag(
        "input",
        name="address",
        placeholder="http://192.168.1.5:8080/video",
        aria_label=say("camera.phone"),
        required=True,
        spellcheck="false",
        test="address",
    )
    connect = tag("button", "", say("camera.connect"), test="connect")
    steps = (
        tag(
            "details", "", tag("summary", "", phone), tag("ol", "", (tag("li", "", step) for step in text.splitlines()))
        )
        for phone, text in (("Android", say("camera.android")), ("iPhone", say("camera.iphone")))
    )
    upload = screen.action(partial(_use_upload, screen))
    chooser = tag("input", type="file", data_upload=upload, data_limit=MAX_UPLOAD_GB * 10**9, test="upload")
    return join(
        panel(say("camera.webcam"), div("row", plugged_in or paragraph("hint", say("camera.no_webcam")))),
        panel(
            say("camera.phone"), screen.form(partial(_use_address, screen), "row", box, connect, data_clear=True), steps
        ),
        panel(
            say("camera.video"),
            div("row", tag("label", "button", say("camera.upload"), chooser), span("upload-progress")),
            paragraph("hint", say("camera.upload_hint", gigabytes=MAX_UPLOAD_GB, kept=VIDEOS_KEPT)),
        ),
        screen.button(say("camera.without"), partial(choose, None), test="no-camera"),
    )


def _check(screen: Screen) -> Html:
    say, status, cameras = screen.say, screen.shown.camera, screen.app.cameras
    if is_lost(status) or not (check := cameras.check()):
        waiting = say("camera.choose_first") if status.state is CameraState.NONE else say("camera.no_picture")
        return div("no-picture", paragraph("hint", waiting))
    picture = tag("img", src=jpeg_url(check.picture), alt=say("edit.picture"), draggable="false", test="whole-picture")
    advice = div(
        f"advice {'good' * (check.advice is Advice.GOOD)}",
        tag("strong", "", say(f"advice.{check.advice}")),
        (cards.face(card) for card in check.cards[:_CARDS_SHOWN]),
        data_advice=check.advice,
        test="advice",
    )
    automatic = screen.button(say("camera.zone_auto"), partial(cameras.set_zone, None), test="zone-auto")
    zone = (span("hint", say("camera.zone_set")), automatic) if cameras.zone else span("hint", say("camera.zone_hint"))
    return join(advice, div("whole", picture, data_zone=screen.action(partial(_set_zone, screen))), div("row", zone))


def draw(screen: Screen) -> Html:
    label = screen.shown.camera.label if screen.shown.game else screen.app.cameras.label
    done = screen.button(screen.say("camera.done"), partial(screen.go, Page.BOARD), "primary", test="camera-done")
    top = div("row spread", paragraph("chosen", label or screen.say("camera.none_chosen"), test="chosen-camera"), done)
    return div("columns", div("stack", _choices(screen)), tag("section", "panel", top, _check(screen)))
