"""The referee's questions, one at a time."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from dashboard.dialogs import bluffs, dialogs
from dashboard.dialogs.editor import open_editor, open_missing
from dashboard.dialogs.pad import open_pad
from dashboard.runtime.markup import Html, div, field, fitted, heading, paragraph, span, tag
from dashboard.runtime.screen import Fields, Screen
from dashboard.widgets import cards
from dashboard.widgets.shown_round import side_names
from engine.cards import CARD_POINTS, DECK, Card
from engine.game import MAX_ROUND_POINTS, Game, Setup
from engine.log.commands import AnswerQuestion, DontKnow, NoneOfThese, Response
from engine.round_facts import Shortage
from engine.rules import Bluff
from engine.values import PISTI_POINTS
from engine.verdict import Answer, Question, Topic, Turn, Verdict
from pisti.live.snapshot import Snapshot
from pisti.server.rights import Right

# The questions about one side that take any number, and the largest for each.
_NUMBERS = {Topic.PISTIS: MAX_ROUND_POINTS, Topic.CARD_POINTS: CARD_POINTS, Topic.HEAP_SIZE: len(DECK)}
# While a round is hidden these wait for its end, when the heaps can settle them.
_ABOUT_PLAYED_CARDS = (Topic.CARD, Topic.PLAYER, Topic.TAKER)


@dataclass(frozen=True)
class Asked:
    game: Game
    number: int
    round_id: int
    question: Question

    @property
    def verdict(self) -> Verdict:
        return self.game.rounds[self.number - 1]

    @property
    def setup(self) -> Setup:
        return self.game.setup_of(self.number - 1)

    @property
    def lost(self) -> bool:
        return self.question.topic is Topic.SCORE and self.verdict.lost

    @property
    def turn(self) -> Turn:
        """The one that a question about a single card is about."""
        if self.question.topic is not Topic.CARD:
            return next(turn for turn in self.verdict.turns if turn.item == self.question.subject)
        return self.verdict.turns[self.question.subject or 0]


def first_askable(shown: Snapshot, round_id: int | None = None) -> Asked | None:
    """Of that round, or of any. The latest round comes first, since its cards can still be checked."""
    if game := shown.game:
        for number in range(len(game.rounds), 0, -1):
            for question in game.rounds[number - 1].questions:
                gives_away = question.topic in _ABOUT_PLAYED_CARDS and game.hides_round(number)
                if question.askable and not gives_away and round_id in (None, shown.round_ids[number - 1]):
                    return Asked(game, number, shown.round_ids[number - 1], question)
    return None


def wording(screen: Screen, asked: Asked) -> str:
    return screen.question(asked.setup, asked.verdict, asked.question)


def _label(screen: Screen, asked: Asked, answer: Answer) -> str:
    match asked.question.topic:
        case Topic.CARD:
            return cards.face(Card(answer[0]))
        case Topic.SHORT:
            return screen.shortage(Shortage.of(answer))
        case Topic.LEADER | Topic.PLAYER:
            return fitted("", screen.player_name(asked.setup, answer[0]))
        case Topic.HOLDER | Topic.MAJORITY | Topic.TAKER:
            return fitted("", screen.side_name(asked.setup, answer[0]))
        case Topic.SCORE | Topic.ALL_PISTIS:
            return span("score", (tag("b", f"side{side}", points) for side, points in enumerate(answer)))
        case Topic.BLUFF:
            return bluffs.label(screen, Bluff(answer[0]))
        case Topic.PLAYED | Topic.OVER:
            return screen.say("question.yes") if answer[0] else screen.say("question.no")
    return str(answer[0])


def _reply(screen: Screen, command: Response) -> None:
    """A reply given in a dialog leads on to that round's next question."""
    screen.send(command)
    if screen.dialog:
        follow_up(screen, command.round)


def _answer(screen: Screen, asked: Asked, answer: Answer) -> Html:
    reply = partial(_reply, screen, AnswerQuestion(asked.round_id, asked.question, answer))
    classes = "bare" if asked.question.topic is Topic.CARD else "answer"
    value = ",".join(map(str, answer))
    return screen.button(span("", _label(screen, asked, answer)), reply, classes, test="answer", value=value)


def _open_number(screen: Screen, asked: Asked) -> None:
    topic = asked.question.topic
    step = PISTI_POINTS if topic is Topic.PISTIS and not asked.setup.rules.bluff else 1

    def save(fields: Fields) -> None:
        _reply(screen, AnswerQuestion(asked.round_id, asked.question, (dialogs.whole_number(fields["number"]),)))

    def draw() -> Html:
        limits = {"min": 0, "max": _NUMBERS[topic], "step": step}
        box = tag("input", type="number", inputmode="numeric", name="number", required=True, test="number", **limits)
        button = tag("button", "primary", screen.say("edit.save"), test="save")
        form = screen.form(save, "stack", field(wording(screen, asked), box), button)
        return dialogs.dialog(screen, "other-number", screen.say("question.other_number"), form)

    screen.open(draw)


def _way_out(screen: Screen, asked: Asked) -> Html | None:
    """The button for when none of the answers is right."""
    game = asked.game
    round_id = asked.round_id
    question = asked.question
    label = screen.say("question.none")
    act = partial[None](_reply, screen, NoneOfThese(round_id, question))
    match question.topic:
        case Topic.PLAYED | Topic.OVER:
            return None
        case Topic.CARD | Topic.SCORE | Topic.LEADER | Topic.PLAYER | Topic.TAKER | Topic.SHORT if not screen.may(
            Right.CORRECT
        ):
            return None
        case Topic.SHORT:
            act = partial(open_missing, screen, round_id)
        case Topic.CARD | Topic.PLAYER | Topic.TAKER:
            act = partial(open_editor, screen, game, round_id, asked.turn)
        case Topic.SCORE:
            act = partial(open_pad, screen, round_id)
        case Topic.LEADER:
            act = partial(dialogs.choose_leader, screen, game, round_id)
        case Topic.BLUFF:
            label = screen.say("bluff.none")
            act = partial(_reply, screen, AnswerQuestion(round_id, question, (Bluff.NONE,)))
        case topic if topic in _NUMBERS:
            label = screen.say("question.other_number")
            act = partial(_open_number, screen, asked)
    return screen.button(label, act, test="none-of-these")


def draw(screen: Screen, asked: Asked) -> Html:
    question = asked.question
    say = screen.say
    other: Html | None
    if asked.lost:
        pad = partial(open_pad, screen, asked.round_id)
        answers = [screen.button(say("pad.title"), pad, "answer", test="score-by-hand")]
        other = screen.button(
            say("question.misdeal"),
            partial(dialogs.restart_round, screen, asked.round_id, misdeal=True),
            test="misdeal",
        )
    else:
        answers = [_answer(screen, asked, answer) for answer in question.answers]
        other = _way_out(screen, asked)
    dont_know = partial(_reply, screen, DontKnow(asked.round_id, question))
    heaps_still_there = (
        asked.verdict.complete and not asked.verdict.end_in_doubt and asked.number == len(asked.game.rounds)
    )
    hint = say("board.round", number=asked.number) + f" · {say('question.before_shuffling')}" * heaps_still_there
    words = div("words", paragraph("hint", hint), heading("", wording(screen, asked)))
    sides = question.topic in (Topic.SCORE, Topic.ALL_PISTIS) and not asked.lost and side_names(screen, asked.setup)
    return tag(
        "section",
        "panel question",
        div("asking", cards.picture(screen, screen.shown.game_id, question.evidence), words),
        div("legend", (span(f"side{side}", name) for side, name in enumerate(sides))) if sides else None,
        div("answers", answers),
        div("row", other, screen.button(say("question.dont_know"), dont_know, test="dont-know")),
        data_topic=question.topic,
        data_subject=question.subject,
        data_about=f"{asked.round_id} {question.topic} {question.subject}",
        test="question",
    )


def follow_up(screen: Screen, round_id: int) -> None:
    """Ask that round's questions in a dialog, over any page. With none left, close the dialog."""

    def draw_next() -> Html:
        asked = first_askable(screen.shown, round_id)
        body = draw(screen, asked) if asked else paragraph("", screen.say("question.answered_elsewhere"))
        return dialogs.dialog(screen, "follow-up", screen.say("question.follow_up"), body)

    screen.open(draw_next if first_askable(screen.visitor.snapshot(), round_id) else None)
