"""Turn a person's command into log entries, or refuse it."""

from __future__ import annotations

from engine.cards import Card
from engine.game import MAX_ROUND_POINTS, MAX_ROUNDS
from engine.log import commands as ask
from engine.log import entries as log
from engine.log.card_edits import CardEditor, Changes
from engine.log.ledger import Ledger
from engine.log.scorer import Scorer
from engine.referee import judge
from engine.round_facts import Claim, Entered, RoundFacts
from engine.verdict import Answer, Topic, Verdict


class _Corrector:
    def __init__(self, scorer: Scorer) -> None:
        standing = scorer.standing()
        self._scorer, self._rules = scorer, scorer.setup.rules
        self._verdicts = dict(zip(standing.round_ids, standing.game.rounds, strict=True))
        self._game = standing.game
        self.touched: int | None = None

    def _verdict(self, round_id: int) -> Verdict:
        if round_id not in self._verdicts:
            raise ask.Outdated("that round has changed meanwhile")
        self.touched = round_id
        return self._verdicts[round_id]

    def _round(self, round_id: int | None) -> tuple[int, list[log.Change]]:
        """That round, or one after all the others, with the change that opens it if it is new."""
        if round_id is not None:
            self._verdict(round_id)
            return round_id, []
        if self._game.winner is not None or len(self._verdicts) >= MAX_ROUNDS:
            raise ask.Impossible("the game is over")
        last = self._scorer.ledger.files[-1]
        if not (last.items or last.claims or last.discarded):
            return last.id, []
        opening = log.NewRound(id=self._scorer.new_id())
        return opening.id, [opening]

    def _add(self, card: Card | None) -> Changes:
        last = next(reversed(self._verdicts), None)
        ongoing = last == self._scorer.ledger.files[-1].id and last is not None and not self._verdicts[last].complete
        round_id, opening = self._round(last if ongoing else None)
        yield from opening
        if ongoing:
            yield from CardEditor(self._scorer, round_id, self._verdicts[round_id]).claim(card, take=False)
        after = self._scorer.ledger.files[-1].items[-1] if ongoing else None
        yield log.Insert(round=round_id, after=after, entered=Entered(id=self._scorer.new_id(), card=card))

    def _score(self, round_id: int | None, points: Answer) -> Changes:
        if len(points) != self._rules.sides or not all(0 <= number <= MAX_ROUND_POINTS for number in points):
            raise ask.Impossible(f"a round needs {self._rules.sides} scores from 0 to {MAX_ROUND_POINTS}")
        scored, opening = self._round(round_id)
        yield from opening
        yield log.Reply(round=scored, claim=Claim(topic=Topic.SCORE, answers=(tuple(points),)))
        if round_id is None:
            yield log.NewRound(id=self._scorer.new_id())

    def _lead(self, round_id: int | None, player: int) -> Changes:
        if not 0 <= player < self._rules.players:
            raise ask.Impossible(f"there is no player {player + 1}")
        round_id, opening = self._round(round_id)
        yield from opening
        yield log.Lead(round=round_id, player=player)

    def _respond(self, command: ask.Response) -> Changes:
        verdict, question = self._verdict(command.round), command.question
        topic, subject = question.topic, question.subject
        if not any((topic, subject) == (open_.topic, open_.subject) for open_ in verdict.questions):
            raise ask.Outdated("that question has been settled meanwhile")
        if not isinstance(command, ask.AnswerQuestion):
            denied = question.answers if isinstance(command, ask.NoneOfThese) and topic is not Topic.CARD else ()
            yield log.Reply(round=command.round, claim=Claim(topic=topic, subject=subject, answers=denied, denied=True))
        elif topic is Topic.CARD:
            turn = verdict.turns[subject or 0]
            yield from self.changes(ask.ReplaceCard(command.round, turn, Card(command.answer[0]), take=True))
        elif topic is Topic.LEADER:
            yield from self._lead(command.round, command.answer[0])
        elif topic is Topic.SCORE:
            yield from self._score(command.round, command.answer)
        else:
            yield log.Reply(round=command.round, claim=Claim(topic=topic, subject=subject, answers=(command.answer,)))

    def changes(self, command: ask.Command) -> Changes:
        match command:
            case ask.AddCard():
                yield from self._add(command.card)
            case ask.ReplaceCard() | ask.InsertCard() | ask.RemoveCard() | ask.SwapCards():
                yield from CardEditor(self._scorer, command.round, self._verdict(command.round)).changes(command)
            case ask.SetLeader():
                yield from self._lead(command.round, command.player)
            case ask.ScoreByHand():
                yield from self._score(command.round, command.points)
            case ask.DiscardRound():
                self._verdict(command.round)
                yield log.Discard(round=command.round)
                if command.round == self._scorer.ledger.files[-1].id:
                    yield log.NewRound(id=self._scorer.new_id())
            case ask.AnswerQuestion() | ask.NoneOfThese() | ask.DontKnow():
                yield from self._respond(command)


def _leaves_a_legal_round(scorer: Scorer, edit: log.Edit, round_id: int) -> bool:
    trial = Ledger([*scorer.ledger.entries, edit])
    file = trial.file(round_id)
    items = trial.facts(file).items if file else ()
    entered = tuple(item for item in items if isinstance(item, Entered))
    return not entered or bool(judge(scorer.setup.rules, RoundFacts(items=items)).turns)


def correct(scorer: Scorer, command: ask.Command) -> None:
    """Append the command's effect to the log. Raises Refused, and appends nothing, if it cannot be done."""
    ledger = scorer.ledger
    if isinstance(command, ask.UndoLast | ask.RedoLast):
        undoing = isinstance(command, ask.UndoLast)
        if not (edits := ledger.undoable if undoing else ledger.redoable):
            raise ask.Outdated(f"there is nothing to {'undo' if undoing else 'redo'}")
        ledger.append(log.Undo(edit=edits[-1]) if undoing else log.Redo(edit=edits[-1]))
        return
    corrector = _Corrector(scorer)
    edit = log.Edit(changes=tuple(corrector.changes(command)), id=scorer.new_id())
    changes_cards = any(isinstance(change, log.Insert | log.Replace | log.Remove) for change in edit.changes)
    if changes_cards and corrector.touched is not None and not _leaves_a_legal_round(scorer, edit, corrector.touched):
        raise ask.Impossible("the rules allow no such round")
    ledger.append(edit)
