"""What the server answers besides Streamlit's own page: styles, pictures, downloads and uploads."""

from __future__ import annotations

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.convertors import IntegerConvertor, register_url_convertor
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles

from dashboard.dialogs import options
from dashboard.http import backup_routes, book_routes, game_files, old_browsers, photos, plain_score
from dashboard.http.asking import language_of, visitor_of
from dashboard.http.camera_page import REFUSAL_STYLE
from dashboard.runtime import pushing
from dashboard.runtime.markup import Html, heading, paragraph, tag
from dashboard.runtime.screen import Screen
from dashboard.runtime.surface import ASSETS
from dashboard.words.language import phrases, preferred_language
from pisti.camera.uploads import UploadTooLarge
from pisti.server.access import SECRET_COOKIE, Gate
from pisti.server.application import application, close_application, open_application, opened_application
from pisti.server.rights import Right, Role
from pisti.server.visitor import Visitor

# Windows takes these from its registry, where other programs often leave wrong ones.
for _type, _extension in (("image/svg+xml", ".svg"), ("text/javascript", ".js"), ("text/css", ".css")):
    mimetypes.add_type(_type, _extension)


class _Id(IntegerConvertor):
    """A number that the database can hold. A longer one matches no route."""

    regex = "[0-9]{1,18}"


register_url_convertor("id", _Id())


def _not_found(_: Request) -> Response:
    raise HTTPException(404)


def _front_page(request: Request) -> Response:
    return HTMLResponse(old_browsers.streamlit_page(language_of(request)))


def _plain_score(request: Request) -> Response:
    screen = Screen(Visitor(application(), Role.WATCHER), language_of(request))
    options.restore(screen, request.cookies)
    return HTMLResponse(plain_score.draw(screen))


def all_styles() -> bytes:
    """Every stylesheet in one, the theme first."""
    first = ("base", "cards")
    sheets = sorted(ASSETS.glob("styles/*.css"), key=lambda sheet: (sheet.stem not in first, sheet.stem))
    return b"\n".join(sheet.read_bytes() for sheet in sheets)


def _styles(_: Request) -> Response:
    return Response(all_styles(), media_type="text/css")


def _picture(request: Request) -> Response:
    if not (jpeg := visitor_of(request).picture(request.path_params["game"], request.path_params["evidence"])):
        raise HTTPException(404)
    return Response(jpeg, media_type="image/jpeg", headers={"cache-control": "private, max-age=3600"})


async def _upload(request: Request) -> Response:
    if not visitor_of(request).may(Right.CHOOSE_CAMERA):
        raise HTTPException(403)
    name = request.query_params.get("name", "")
    size = int(request.headers.get("content-length", 0))
    try:
        return PlainTextResponse(await visitor_of(request).uploads().save(name, size, request.stream()))
    except UploadTooLarge:
        raise HTTPException(413) from None
    except (OSError, ClientDisconnect):
        raise HTTPException(507) from None


def _secrets() -> dict[Role, str]:
    return application().phones.secrets


def _refusal(connection: HTTPConnection) -> Response:
    language = preferred_language(None, connection.headers.get("accept-language", ""))
    words = phrases(language)
    code = connection.cookies.get(SECRET_COOKIE)
    shut_out = application().phones.shuts_out(code) if code else None
    hint = words[f"shut_out.{shut_out}"] if shut_out else words["phones.refused_hint"]
    body = heading("", words["phones.refused"], test="refused"), paragraph("", hint)
    # For assets/bell.js.
    headers = {"x-pisti-shut-out": shut_out} if shut_out else None
    head = Html('<!doctype html><meta name="viewport" content="width=device-width"><title>Pişti</title>')
    return HTMLResponse(head + tag("body", "", body, style=REFUSAL_STYLE, lang=language), 403, headers)


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    # Under `streamlit run` no launcher has opened it.
    if not opened_application():
        app = open_application()
        app.table.resume()
        app.resume_further_tables()
    try:
        yield
    finally:
        close_application()


ROUTES = [
    Route("/", _front_page),
    Route(plain_score.PATH, _plain_score),
    WebSocketRoute("/bell/{screen}", pushing.push_updates),
    Route("/assets/styles/all.css", _styles),
    Mount("/assets", StaticFiles(directory=ASSETS)),
    Route("/pictures/{game:id}/{evidence:id}", _picture),
    Route("/games/{game:id}.{extension}", game_files.export),
    # Otherwise Streamlit would answer with its own page.
    Route("/pictures/{rest:path}", _not_found),
    Route("/games/{rest:path}", _not_found),
    Route("/videos", _upload, methods=["PUT"]),
    *photos.ROUTES,
    *backup_routes.ROUTES,
    *book_routes.ROUTES,
]
MIDDLEWARE = [Middleware(Gate, known=_secrets, refusal=_refusal)]
