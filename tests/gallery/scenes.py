"""Every page and dialog, in its hard states together."""

from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from unittest.mock import patch

from dashboard.book import naming
from dashboard.dialogs import counting, dialogs, editor, problem_reports, teaching
from dashboard.words.language import LANGUAGES
from engine.cards import DECK, TEN_OF_DIAMONDS
from engine.log.commands import Adjust, ScoreByHand
from engine.rules import Rules
from engine.verdict import Question, Topic
from pisti.book.seasons import Season
from pisti.camera.controller import CameraController
from pisti.camera.counting import Mark, MarkedPicture
from pisti.camera.sources import Problem
from pisti.camera.status import Advice, CameraCheck, CameraState, CameraStatus
from pisti.decks.files import SavedDeck
from pisti.decks.library import Decks
from pisti.live.faults import Fault, Work
from pisti.server.phones import Codes, Links, Reach
from pisti.server.rights import Role
from pisti.server.visitor import Visitor
from pisti.store import StoreTrouble
from tests.gallery.easel import PICTURE
from tests.gallery.studio import WATCHING, Studio
from tests.support.book import save_game
from tests.support.games import cards
from tests.support.screens import Computer
from tests.support.tables import tap

FAMILY = ("Ayşe", "Burak", "Cem", "Deniz")
# The second is as long as a name may be.
LONG = ("Babaanne", "Abdurrahman Karaosmanoğlu Büyükbabamızın", "Miren Arantzazu", "Joxemari")
TEAMS = Rules()
THREE = Rules(players=3, bluff=True, ace_pisti=20)
ALONE = Rules(teams=False)
NEAR_THE_END = {2: ((66, 50), (50, 56)), 3: ((60, 56, 50), (50, 50, 56)), 4: ((60, 56, 50, 50), (50, 50, 56, 60))}
COVERED = replace(WATCHING, state=CameraState.COVERED, progress=0.6)
LOST = CameraStatus(state=CameraState.LOST, problem=Problem.PHONE_ABSENT)
NO_CAMERA = CameraStatus()
NOT_SAVING = StoreTrouble.NOT_SAVING
# An address that is set aside for examples.
_EXAMPLE = Links("192.0.2.10", 8501, 8502, Codes("example-code-for-guest", "example-code-to-watch", ("example",) * 4))


def holder(rules):
    return Question(topic=Topic.HOLDER, subject=TEN_OF_DIAMONDS, answers=tuple((side,) for side in range(rules.sides)))


def _hard(studio, rules, **options):
    studio.play(rules, LONG, NEAR_THE_END[rules.sides], **options)


def _every_view(studio, name):
    studio.draw(f"board {name}")
    studio.draw(f"tv {name}", "tv")
    studio.draw_camera_phone(f"camera phone {name}")


def _book(studio):
    store = studio.table.store
    for day, names in enumerate((FAMILY, FAMILY[::-1], ("Ayşe", "Babaanne"), ("Cem", "Deniz"), ("Ayşe", "Cem")), 1):
        save_game(store, ", ".join(names), (6, 10), (20 + day, 6 - day), day=f"2025-12-0{day}")
    studio.draw("standings", "standings")
    for day, names in enumerate((LONG, FAMILY, LONG[::-1], ("Ayşe", "Babaanne"), ("Ayse K", "Cem")), 1):
        save_game(store, ", ".join(names), (26, 10), day=f"2026-01-0{day}")
    host = studio.device().screen.visitor
    host.set_season(Season("Winter", date(2026, 1, 1)))
    host.delete_game(save_game(store, ", ".join(LONG), (26, 10), day="2026-01-09"))
    studio.draw("start")
    studio.draw("history", "history")
    studio.draw("bin", "keeping")
    studio.draw("people", "people")
    studio.draw("rename a person", "people", "rename-person")
    studio.draw("merge people", "people", "merge-person")
    studio.draw("standings long", "standings")
    studio.draw("season", "standings", "change-season")
    studio.draw("standings picture", "standings", "share")
    device = studio.draw("paper result", "standings", "add-paper")
    for _ in range(2):
        device = studio.device("standings")
        device.tap("add-paper")
        device.press("save", name0="Ayşe", name1="Cem", total0="151", total1="90")
    studio.draw("already entered", device=device)
    device.screen.open(partial(naming._question, device.screen, ("Babaane", "Cem"), 0, "Babaanne", len))
    studio.draw("look-alike", device=device)
    studio.draw("tv waiting", "tv")


def _calm(studio):
    studio.play(TEAMS, FAMILY, ((24, 12), (13, 33), (31, 15), (26, 10)))
    studio.draw("scoreboard")
    studio.draw("editor", "", "last-play")
    studio.play(TEAMS, FAMILY, ((24, 12), (13, 33)), plays=None)
    studio.doubt(holder(TEAMS))
    studio.draw("dont-shuffle")


def _scores(studio):
    for rules in (TEAMS, THREE, ALONE):
        _hard(studio, rules, plays=6)
        _every_view(studio, f"playing {rules.sides}")
        _hard(studio, rules, plays=None, camera=COVERED, trouble=NOT_SAVING)
        studio.doubt(holder(rules))
        _every_view(studio, f"all at once {rules.sides}")
        studio.draw_plain(f"plain {rules.sides}")
    studio.draw("watcher", role=Role.WATCHER)
    studio.draw("follow-up", "history", "settle")
    studio.doubt(Question(topic=Topic.SCORE), lost=True, to_count=(1, 0, 2), count_first=True)
    studio.draw("count first")
    studio.doubt(Question(topic=Topic.OVER, answers=((1,), (0,))), count_first=False)
    studio.draw("is it over")
    studio.doubt(Question(topic=Topic.PISTIS, subject=1, answers=((10,), (0,))))
    studio.draw("another number", "", "none-of-these")
    _hard(studio, ALONE, plays=None)
    studio.draw("settled")
    _hard(studio, TEAMS, camera=LOST, trouble=NOT_SAVING)
    studio.draw("camera lost")
    _hard(studio, TEAMS, fault=Fault(Work.REFEREE, "ZeroDivisionError: division by zero"))
    studio.draw("fault")
    _hard(studio, replace(TEAMS, rounds=5, hide_cards=True), camera=replace(WATCHING, dim=True, progress=0.3))
    studio.draw("hidden cards")
    studio.play(ALONE, LONG, ((100, 106, 100, 100), (66, 0, 0, 0)), plays=0)
    _every_view(studio, "won")
    studio.draw("other seats", "", "other-seats")
    studio.draw("result picture", "", "share")
    studio.doubt(Question(topic=Topic.SCORE, answers=((100, 106, 100, 100), (90, 116, 100, 100))), place=0)
    _every_view(studio, "win waits")


def _no_camera(studio):
    studio.play(TEAMS, LONG, plays=0, camera=NO_CAMERA)
    studio.draw("how to keep")
    _hard(studio, ALONE, plays=0, camera=NO_CAMERA)
    studio.draw("by rounds")
    for rules in (TEAMS, ALONE, THREE):
        _hard(studio, rules, plays=0, camera=NO_CAMERA)
        studio.draw(f"pad {rules.sides}", "", "pad-next")
    studio.draw("missing on the pad", "", "pad-next", "pad-missing", "pick-JD", "pad-missing")
    studio.draw("pad, a card short", "", "pad-next", "pad-missing", "pick-10D")
    device = studio.draw("only the points", "", "pad-next", "points-only")
    device.press("save", points0="7", points1="0", points2="0")
    studio.draw("odd score", device=device)
    other = studio.device()
    other.tap("pad-next", "points-only")
    studio.table.send(ScoreByHand(None, (6, 5, 5)))
    other.press("save", points0="5", points1="6", points2="5")
    studio.draw("two versions", device=other)
    first, second = studio.device(), studio.device()
    for side, device in enumerate((first, second)):
        device.tap("count-next", f"heap-of-{side}", "pick-2H", "pick-2D")
    first.tap("count-exact")
    studio.draw("count clash", "", "count-exact", device=second)
    _hard(studio, THREE, plays=0, camera=NO_CAMERA)
    tap(studio.table, "9D 9H 5S")
    studio.draw("tapping")
    studio.draw("bluffed card", "", "bluff-true", device=studio.draw("bluff", "", "face-down"))
    studio.draw("card in use", "", "pick-9D")
    studio.doubt(Question(topic=Topic.LEADER, answers=((0,), (1,), (2,))))
    studio.draw("tapping and asked")


def _corrections(studio):
    _hard(studio, ALONE, plays=None)
    studio.table.send(Adjust(1, -10, "Looked at the cards of a neighbour"))
    studio.doubt(replace(holder(ALONE), askable=False), place=0)
    studio.draw("correct", "rounds")
    studio.draw("review", f"review/{studio.table.snapshot().game_id}")
    studio.draw("game", "change")
    for button in ("rename-1", "swap-1", "take-over-1", "change-rules", "rule-target", "rule-jack_on_any", "adjust"):
        studio.draw(button, "change", button)
    studio.draw("leaders", "rounds/1", "change-leader")
    studio.draw("step through", "rounds", "replay", "next")
    studio.draw("insert", "", "insert-after", device=studio.draw("editor long", "", "last-play"))
    studio.draw("who played it", "", "last-play", "someone-else")
    studio.draw("missing card", "rounds", "short-deck")
    studio.draw("new game", "", "new-game")
    device = studio.device()
    editor.open_adding(device.screen)
    studio.draw("add a card", device=device)
    counting.open_count(device.screen, studio.table.snapshot().round_ids[-1], camera=False)
    marks = tuple(Mark(card, 0.1 + place % 4 / 4, 0.2 + place // 4 / 3) for place, card in enumerate(DECK[::5]))
    device.screen.tab.state(counting._Draft).counting.picture = MarkedPicture(PICTURE, 280, 280, marks, False)
    studio.draw("count", "", "pick-AS", device=device)
    say = device.screen.say
    dialogs.tell(device.screen, say("camera.video_refused"), say("camera.not_a_video"))
    studio.draw("message", device=device)
    words = say("problem_report.saved"), "problem-reports/game-12-round-3.zip", say("problem_report.contents")
    device.screen.open(partial(problem_reports._outcome, device.screen, *words))
    studio.draw("problem report", device=device)


def _setting_up(studio):
    _hard(studio, TEAMS, plays=0, camera=replace(WATCHING, too_small=True))
    studio.patch(CameraController, "last_check", CameraCheck(PICTURE, tuple(cards("9D 10H")), Advice.OFF_CENTRE))
    studio.draw("camera", "camera")
    studio.stage()
    phones = studio.app.phones
    phones.allowed = True
    phones.codes = _EXAMPLE.codes
    phones.report(Reach((_EXAMPLE,)))
    studio.draw("phones", "phones")
    studio.draw("phone as camera", "phones", "role-camera")
    shut_out = studio.device(role=Role.GUEST)
    shut_out.screen.visitor = Visitor(studio.app, Role.GUEST, "an old code")
    studio.draw("shut out", device=shut_out)
    with patch.object(Decks, "saved", [SavedDeck("Babaanne’s cards from Kadıköy", ())]):
        studio.draw("decks", "decks")
    device = studio.draw("teaching", "decks", "teach-deck")
    device.screen.tab.state(teaching._Draft).suit = 4
    studio.draw("naming a deck", device=device)
    studio.draw("help", "help")
    studio.draw("licence", "help", "open-licence")
    studio.draw("options", "", "open-options")
    studio.patch(Visitor, "quit")
    studio.draw("farewell", "", "confirm", device=studio.draw("quit", "", "quit"))


def _tables(studio):
    _hard(studio, ALONE, plays=None, camera=COVERED, trouble=NOT_SAVING)
    studio.doubt(holder(ALONE))
    for rules, camera in ((TEAMS, LOST), (THREE, WATCHING), (None, None)):
        number = studio.app.add_table(tuple(studio.app.places))
        if rules:
            _hard(studio, rules, table=studio.app.places[number].table, camera=camera)
    studio.draw("all tables", "tables")
    studio.draw("second table", "table2", role=Role.GUEST)


def drawings(folder, languages=LANGUAGES):
    """Some dialogs take their words when they open, so each language has an application of its own under `folder`."""
    return [drawing for language in languages for drawing in _drawings_in(Path(folder) / language, language)]


def _drawings_in(folder, language):
    with ExitStack() as stack:
        for module in ("pisti.live.cameras", "dashboard.pages.camera"):
            stack.enter_context(patch(f"{module}.list_cameras", list))
        stack.enter_context(patch("pisti.live.awake.StayAwake.set"))
        computer = stack.enter_context(closing(Computer(folder)))
        computer.app.phones.trust_camera(True)
        studio = Studio(computer.app, stack, language)
        for scene in (_book, _calm, _scores, _no_camera, _corrections, _setting_up, _tables):
            scene(studio)
        return studio.drawings
