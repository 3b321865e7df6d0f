"""The referee's questions, one at a time."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from dashboard import cards, dialogs
from dashboard.editor import open_editor
from dashboard.markup import Html, div, heading, paragraph, span, tag
from dashboard.screen import Screen
from engine.cards import Card
from engine.game import Game
from engine.log.commands import AnswerQuestion, DontKnow, NoneOfThese
from engine.verdict import Answer, Question, Topic, Turn, Verdict
from pisti.snapshot import Snapshot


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
    def lost(self) -> bool:
        return self.question.topic is Topic.SCORE and self.verdict.lost

    @property
    def turn(self) -> Turn:
        """The one that a CARD question is about."""
        return self.verdict.turns[self.question.subject or 0]


def first_askable(shown: Snapshot) -> Asked | None:
    """The latest round comes first, since its cards can still be checked."""
    if game := shown.game:
        for number in range(len(game.rounds), 0, -1):
            for question in game.rounds[number - 1].questions:
                if question.askable:
                    return Asked(game, number, shown.round_ids[number - 1], question)
    return None


def _wording(screen: Screen, asked: Asked) -> str:
    setup, topic, subject = asked.game.setup, asked.question.topic, asked.question.subject or 0
    if asked.lost:
        return screen.say("question.lost")
    if topic is Topic.HOLDER:
        return screen.say("question.holder", card=Card(subject).pretty)
    if topic in (Topic.PISTIS, Topic.CARD_POINTS):
        return screen.say(f"question.{topic}", name=screen.side_name(setup, subject))
    if topic is not Topic.CARD:
        return screen.say(f"question.{topic}")
    if asked.turn.player is None:
        return screen.say("question.turned_up")
    return screen.say("question.card", name=screen.player_name(setup, asked.turn.player))


def _answer(screen: Screen, asked: Asked, answer: Answer) -> Html:
    setup, topic = asked.game.setup, asked.question.topic
    label: str
    if topic is Topic.CARD:
        label = cards.face(Card(answer[0]))
    elif topic is Topic.LEADER:
        label = screen.player_name(setup, answer[0])
    elif topic in (Topic.HOLDER, Topic.MAJORITY):
        label = screen.side_name(setup, answer[0])
    elif topic is Topic.SCORE:
        label = span("score", (tag("b", f"side{side}", points) for side, points in enumerate(answer)))
    else:
        label = str(answer[0])
    command = AnswerQuestion(asked.round_id, asked.question, answer)
    classes = "bare" if topic is Topic.CARD else "answer"
    return screen.command_button(span("", label), command, classes, test="answer", value=",".join(map(str, answer)))


def _none_of_these(screen: Screen, asked: Asked) -> Callable[[], None]:
    match asked.question.topic:
        case Topic.CARD:
            return partial(open_editor, screen, asked.game, asked.round_id, asked.turn)
        case Topic.SCORE:
            return partial(dialogs.score_by_hand, screen, asked.game, asked.round_id)
        case Topic.LEADER:
            return partial(dialogs.choose_leader, screen, asked.game, asked.round_id)
    return partial(screen.send, NoneOfThese(asked.round_id, asked.question))


def draw(screen: Screen, asked: Asked) -> Html:
    question, say = asked.question, screen.say
    if asked.lost:
        answers = [screen.button(say("rounds.by_hand"), _none_of_these(screen, asked), "answer", test="score-by-hand")]
        other = screen.button(
            say("question.misdeal"), partial(dialogs.restart_round, screen, asked.round_id), test="misdeal"
        )
    else:
        answers = [_answer(screen, asked, answer) for answer in question.answers]
        other = screen.button(say("question.none"), _none_of_these(screen, asked), test="none-of-these")
    dont_know = screen.command_button(say("question.dont_know"), DontKnow(asked.round_id, question), test="dont-know")
    heaps_still_there = asked.verdict.complete and asked.number == len(asked.game.rounds)
    hint = say("board.round", number=asked.number) + f" · {say('question.before_shuffling')}" * heaps_still_there
    words = div("words", paragraph("hint", hint), heading("", _wording(screen, asked)))
    sides = question.topic is Topic.SCORE and not asked.lost and screen.side_names(asked.game)
    return tag(
        "section",
        "panel question",
        div("asking", cards.picture(screen, screen.shown.game_id, question.evidence), words),
        div("legend", (span(f"side{side}", name) for side, name in enumerate(sides))) if sides else None,
        div("answers", answers),
        div("row", other, dont_know),
        data_topic=question.topic,
        data_subject=question.subject,
        test="question",
    )
