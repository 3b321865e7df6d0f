"""One game as a file to download."""

from __future__ import annotations

import json
from collections.abc import Callable
from datetime import datetime

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from dashboard.http.asking import language_of, visitor_of
from dashboard.http.spreadsheet import XLSX_TYPE, as_xlsx
from dashboard.words.language import Words
from engine.game import Game
from engine.record import write_record
from pisti.reports.export import as_csv, as_json

_EXPORTS: dict[str, tuple[str, Callable[[Game, Words, datetime | None], str | bytes]]] = {
    "pisti": ("application/octet-stream", lambda game, _, date: write_record(game, date)),
    "json": ("application/json", lambda game, *_: json.dumps(as_json(game), ensure_ascii=False, indent=2)),
    "csv": ("text/csv", lambda game, *_: as_csv(game)),
    "xlsx": (XLSX_TYPE, lambda game, words, _: as_xlsx(game, words)),
}


def export(request: Request) -> Response:
    game_id = request.path_params["game"]
    extension = request.path_params["extension"]
    try:
        media_type, write = _EXPORTS[extension]
        game = visitor_of(request).saved_game(game_id)
    except LookupError:
        raise HTTPException(404) from None
    started = (saved.started for saved in visitor_of(request).saved_games() if saved.id == game_id)
    date = next((datetime.fromtimestamp(seconds).astimezone() for seconds in started), None)
    attachment = {"content-disposition": f'attachment; filename="game-{game_id}.{extension}"'}
    return Response(write(game, Words(language_of(request)), date), media_type=media_type, headers=attachment)
