"""Everything under the camera's secret link. It is served over HTTPS to phones, and with the dashboard on loopback."""

from __future__ import annotations

import math
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dashboard.http import camera_page as page
from dashboard.http.asking import language_of
from dashboard.http.camera_screens import MAX_POST_BYTES, Post, read_post, screen_of
from pisti.server.access import RESPONSE_HEADERS
from pisti.server.application import Place, application
from pisti.server.phone_camera import (
    MAX_PICTURE_BYTES,
    MAX_PICTURES_AT_ONCE,
    BadPicture,
    Inbox,
    PlaceTaken,
    Shot,
    TooFast,
    phone_status,
    should_rest,
    use_phone,
)
from pisti.server.phones import CAMERA_PATH
from pisti.server.rights import Role
from pisti.server.visitor import Visitor

_ASSETS = Path(__file__).parents[1] / "assets"
_PLACE = "pisti.place"


def _refusal(connection: HTTPConnection) -> Response | None:
    """If there is none, the link's table is noted for the route."""
    app = application()
    phones = app.phones
    if (table := phones.codes.table_of_camera(connection.path_params["code"])) is None:
        return HTMLResponse(page.refusal(language_of(connection), "sender.old_code"), HTTPStatus.FORBIDDEN)
    # Only phones come by HTTPS. On a 403 their page would stop for good.
    if connection.scope["scheme"] == "https" and not phones.allowed:
        return HTMLResponse(page.refusal(language_of(connection), "sender.switched_off"), HTTPStatus.LOCKED)
    if not (place := app.places.get(table)):
        return HTMLResponse(page.refusal(language_of(connection), "sender.table_closed"), HTTPStatus.LOCKED)
    connection.scope[_PLACE] = place
    return None


def _place(request: Request) -> Place:
    place: Place = request.scope[_PLACE]
    return place


def _inbox(request: Request) -> Inbox:
    return _place(request).table.camera.inbox


class _CodeCheck:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(RESPONSE_HEADERS)
            await send(message)

        handler = _refusal(HTTPConnection(scope)) or self._app
        await handler(scope, receive, send_guarded)


def _page(request: Request) -> Response:
    return HTMLResponse(page.draw(language_of(request)))


def _status(request: Request) -> Response:
    now = phone_status(_place(request), application().phones.camera_trusted)
    return HTMLResponse(page.status(language_of(request), now))


def _reply(request: Request, post: Post) -> dict[str, object]:
    place = _place(request)
    sender = request.path_params["sender"]
    ip_address = request.client.host if request.client else ""
    screen = screen_of(application(), place.table.number, sender, language_of(request), ip_address)
    reply = screen.answer(post, request.cookies)
    paused = should_rest(place)
    if paused and post.resting:
        _inbox(request).rest(sender)
    _inbox(request).note_battery(sender, post.low_battery)
    return {**reply, "paused": paused}


async def _screen(request: Request) -> Response:
    """The page posts its taps and how it is doing. It is told what to show, and whether to stop filming."""
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_POST_BYTES:
                return PlainTextResponse(f"at most {MAX_POST_BYTES} bytes", 413)
        post = read_post(body)
    except (ValueError, ClientDisconnect) as error:
        return PlainTextResponse(str(error), 400)
    return JSONResponse(await run_in_threadpool(_reply, request, post))


def _evidence(request: Request) -> Response:
    game_id = request.path_params["game"]
    evidence = request.path_params["evidence"]
    visitor = Visitor(application(), Role.CAMERA, table=_place(request).table.number)
    jpeg = visitor.picture(game_id, evidence)
    return Response(jpeg, media_type="image/jpeg") if jpeg else PlainTextResponse("no such picture", 404)


def _use(request: Request) -> Response:
    use_phone(_place(request))
    return Response(status_code=204)


def _hidden(request: Request) -> Response:
    _inbox(request).hide(request.path_params["sender"])
    return Response(status_code=204)


def _left(request: Request) -> Response:
    _inbox(request).leave(request.path_params["sender"])
    return Response(status_code=204)


def _shots(body: bytes, times: list[float], sizes: list[int], tiles: list[str]) -> Iterator[Shot]:
    start = 0
    for milliseconds, size, which in zip(times, sizes, tiles, strict=True):
        yield Shot(milliseconds / 1000, body[start : start + size], which)
        start += size


async def _pictures(request: Request) -> Response:
    """The body is JPEGs end to end. The query has each one's `size`, capture `time` in milliseconds, and `tiles`.

    It has `dim` too while the camera is short of light.
    """
    try:
        times = [float(time) for time in request.query_params.getlist("time")]
        sizes = [int(size) for size in request.query_params.getlist("size")]
        length = int(request.headers.get("content-length", 0))
    except ValueError:
        return PlainTextResponse("a time or a size is not a number", 400)
    if len(sizes) > MAX_PICTURES_AT_ONCE or max(sizes, default=0) > MAX_PICTURE_BYTES:
        return PlainTextResponse(f"at most {MAX_PICTURES_AT_ONCE} pictures of {MAX_PICTURE_BYTES} bytes each", 413)
    tiles = request.query_params.getlist("tiles") or [""] * len(sizes)
    described = len(times) == len(sizes) == len(tiles) and sum(sizes) == length and all(map(math.isfinite, times))
    if not described or min(sizes, default=0) <= 0 or "transfer-encoding" in request.headers:
        return PlainTextResponse("each picture needs a time and a size, and the sizes must add up to the body's", 400)
    try:
        shots = list(_shots(await request.body(), times, sizes, tiles))
        await run_in_threadpool(
            _inbox(request).receive, request.path_params["sender"], shots, "dim" in request.query_params
        )
    except PlaceTaken:
        return PlainTextResponse("another device is the camera", 409)
    except TooFast:
        return PlainTextResponse("too many pictures a second", 429)
    except (BadPicture, ClientDisconnect) as error:
        return PlainTextResponse(str(error), 400)
    return Response(status_code=204)


CAMERA_ROUTES = [
    Mount(
        CAMERA_PATH + "/{code}",
        middleware=[Middleware(_CodeCheck)],
        routes=[
            Route("/", _page),
            Route("/status", _status),
            Route("/use", _use, methods=["POST"]),
            Route("/senders/{sender}/pictures", _pictures, methods=["POST"]),
            Route("/senders/{sender}/screen", _screen, methods=["POST"]),
            Route("/pictures/{game:int}/{evidence:int}", _evidence),
            Route("/senders/{sender}/hidden", _hidden, methods=["POST"]),
            Route("/senders/{sender}/left", _left, methods=["POST"]),
            Mount("/assets", StaticFiles(directory=_ASSETS)),
        ],
    )
]
