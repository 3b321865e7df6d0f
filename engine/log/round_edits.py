"""The log changes for a command about one round."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import dropwhile

from engine.cards import DECK, JACK, Card
from engine.game import MAX_ROUND_POINTS, MAX_ROUNDS
from engine.heap_count import HeapCount
from engine.log import commands as ask
from engine.log import entries as log
from engine.log.card_edits import CardEditor, Changes
from engine.log.score_checks import check_words, clash_of
from engine.log.scorer import Scorer
from engine.pad import Tally, pad_claims
from engine.possible import flaw_in_pad
from engine.round_facts import Claim, Entered, RoundFacts, Shortage, claims_in
from engine.rules import MOST_CARDS_SHORT, PLAYS_IN_ROUND, Bluff, Rules, Taking
from engine.verdict import NOBODY, Answer, Topic, Turn, Verdict


class RoundEditor:
    """For one command. Once its changes are made, `touched` is the round that they alter, or None for a new one."""

    def __init__(self, scorer: Scorer) -> None:
        standing = scorer.standing()
        self._scorer = scorer
        self._game = standing.game
        self._last = scorer.ledger.round_logs[-1]
        self._rules = standing.game.setup.rules
        self._verdicts = dict(zip(standing.round_ids, standing.game.rounds, strict=True))
        self.touched: int | None = None

    def _verdict(self, round_id: int) -> Verdict:
        if round_id not in self._verdicts:
            raise ask.Outdated("that round has changed meanwhile")
        self.touched = round_id
        return self._verdicts[round_id]

    def _ongoing(self) -> int | None:
        verdict = self._verdicts.get(self._last.id)
        return self._last.id if verdict and not verdict.complete else None

    def _check_another_round_may_start(self) -> None:
        if self._game.winner is not None:
            raise ask.Impossible("game_is_over")
        if len(self._verdicts) >= MAX_ROUNDS:
            raise ask.Impossible("too_many_rounds", most=MAX_ROUNDS)

    def _opening(self) -> log.NewRound:
        verdict = self._verdicts.get(self._last.id)
        return log.NewRound(id=self._scorer.new_id(), quiet=bool(verdict and verdict.complete))

    def _round(self, round_id: int | None) -> tuple[int, list[log.Change]]:
        """That round, or one after all the others, with the change that opens it if it is new."""
        if round_id is not None:
            self._verdict(round_id)
            return round_id, []
        self._check_another_round_may_start()
        if self._last.blank:
            return self._last.id, []
        opening = self._opening()
        return opening.id, [opening]

    def _add(self, card: Card | None, bluff: Bluff) -> Changes:
        ongoing = self._ongoing()
        round_id, opening = self._round(ongoing)
        yield from opening
        if bluff:
            self._check_bluff(self._verdicts[round_id].turns if ongoing is not None else (), round_id)
        if ongoing is not None:
            if card and card in self._verdicts[round_id].missing:
                raise ask.Impossible("card_is_missing", card=card.pretty)
            yield from CardEditor(self._scorer, round_id, self._verdicts[round_id]).claim(card, take=False)
            if self._last.unsure:
                # The other scores that the record named were those of the round so far.
                yield log.Unsure(round=round_id, rivals=())
        after = self._last.items[-1] if ongoing is not None and self._last.items else None
        yield log.Insert(round=round_id, after=after, entered=Entered(id=self._scorer.new_id(), card=card, bluff=bluff))

    def _check_bluff(self, before: tuple[Turn, ...], round_id: int) -> None:
        """`before` are the turns that precede the bluff."""
        on_lone_card = len(before) > 1 and before[-1].taker is None and before[-2].taker is not None
        if not on_lone_card:
            raise ask.Impossible("bluff_needs_lone_card")
        if not self._rules_of(round_id).bluff:
            raise ask.Impossible("bluffs_are_off")

    def _check_slip(self, command: ask.SetPlayer | ask.SetTaker, turns: tuple[Turn, ...]) -> None:
        """`turns` end with the one that it is about."""
        if turns[-1].player is None:
            raise ask.Impossible("turned_up_is_no_play")
        if isinstance(command, ask.SetPlayer):
            if not 0 <= command.player < self._rules.players:
                raise ask.Impossible("no_such_player")
        elif command.taking and not 0 <= command.taking.side < self._rules.sides:
            raise ask.Impossible("no_such_player")
        elif turns[-2].taker is not None:
            raise ask.Impossible("no_pile_to_take")

    def _shorten(self, round_id: int, shortage: Shortage) -> Changes:
        yield log.Reply(round=round_id, claim=self._shortage_claim(round_id, shortage))

    def _shortage_claim(self, round_id: int | None, shortage: Shortage) -> Claim:
        """Raises Impossible."""
        if not len(shortage.named) == len(set(shortage.named)) <= shortage.cards <= MOST_CARDS_SHORT:
            raise ask.Impossible("number_out_of_range", most=MOST_CARDS_SHORT)
        claim = Claim(topic=Topic.SHORT, answers=(shortage.answer,))
        if round_id is None:
            return claim
        verdict = self._verdict(round_id)
        counted = (card for count in verdict.counts for card in count.cards)
        there = {*counted, *(turn.card for turn in verdict.turns if turn.seen)}
        if card := next((card for card in shortage.named if card in there), None):
            raise ask.Impossible("card_is_there", card=card.pretty)
        # The first card that was seen may have been turned up, even if the verdict has it played on an unseen one.
        seen = [turn for turn in verdict.turns if turn.seen]
        plays = list(dropwhile(lambda turn: turn.card and turn.card.rank == JACK, seen))[1:]
        if len(plays) > PLAYS_IN_ROUND - shortage.cards:
            raise ask.Impossible("too_many_for_short_deck")
        self._check_words(round_id, [claim])
        return claim

    def _rules_of(self, round_id: int | None) -> Rules:
        if round_id is None:
            return self._rules
        self._verdict(round_id)
        return self._game.setup_of(list(self._verdicts).index(round_id)).rules

    def _facts_of(self, round_id: int | None) -> RoundFacts:
        round_log = None if round_id is None else self._scorer.ledger.round_log(round_id)
        return self._scorer.ledger.facts(round_log) if round_log else RoundFacts()

    def _check_words(self, round_id: int | None, words: Sequence[Claim | HeapCount]) -> None:
        leader = self._game.leader if round_id is None else self._verdict(round_id).leader
        check_words(self._rules_of(round_id), self._facts_of(round_id), words, leader)

    def _settle(self, round_id: int | None, said: Sequence[Claim | HeapCount]) -> Changes:
        settled, opening = self._round(round_id)
        yield from opening
        for word in said:
            yield (
                log.Reply(round=settled, claim=word)
                if isinstance(word, Claim)
                else log.Count(round=settled, count=word)
            )
        if round_id is None:
            yield self._opening()

    def _score(self, round_id: int | None, points: Answer) -> Changes:
        if len(points) != self._rules.sides or not all(0 <= number <= MAX_ROUND_POINTS for number in points):
            raise ask.Impossible("points_out_of_range", most=MAX_ROUND_POINTS)
        yield from self._settle(round_id, [Claim(topic=Topic.SCORE, answers=(tuple(points),))])

    def _pad(self, round_id: int | None, tallies: tuple[Tally, ...], missing: tuple[Card, ...]) -> Changes:
        try:
            claims = pad_claims(tallies, missing)
        except ValueError:
            raise ask.Impossible("deck_not_shared_out") from None
        rules = self._rules_of(round_id)
        if len(tallies) != rules.sides or any(tally.points(rules) > MAX_ROUND_POINTS for tally in tallies):
            raise ask.Impossible("points_out_of_range", most=MAX_ROUND_POINTS)
        if flaw := flaw_in_pad(rules, tallies):
            raise ask.Impossible(flaw)
        known = self._facts_of(round_id).shortage
        if set(missing) != set(known.named):
            # A card that is named now may be the one that nobody could name before.
            cards = max(len(missing), known.cards - len(set(known.named) - set(missing)))
            claims = self._shortage_claim(round_id, Shortage(cards, missing)), *claims
        yield from self._settle(round_id, claims)

    def _count(self, round_id: int | None, count: HeapCount, take: bool) -> Changes:
        if not 0 <= count.side < self._rules.sides:
            raise ask.Impossible("no_such_player")
        if not 0 <= (count.size or 0) <= len(DECK):
            raise ask.Impossible("number_out_of_range", most=len(DECK))
        clash = clash_of(self._rules_of(round_id), self._facts_of(round_id), count)
        if clash and not take:
            raise clash
        withdrawn = [HeapCount(side=side) for side in clash.sides] if clash else []
        self._check_words(round_id, [*withdrawn, count])
        yield from self._settle(round_id, [*withdrawn, count])

    def _lead(self, round_id: int | None, player: int) -> Changes:
        if not 0 <= player < self._rules.players:
            raise ask.Impossible("no_such_player")
        # The round that was about to start may have begun since the page was drawn.
        round_id = self._ongoing() if round_id is None else round_id
        if round_id is None:
            self._check_another_round_may_start()
            yield (
                log.LeadNext(round=self._last.id, player=player)
                if self._is_behind()
                else log.Lead(round=self._last.id, player=player)
            )
            return
        shift = self._verdict(round_id).leader - player
        round_log = self._scorer.ledger.round_log(round_id)
        yield log.Lead(round=round_id, player=player)
        if round_log and round_log.unsure and round_log.items and not round_log.said.closed:
            shift %= self._rules.sides
            yield log.Unsure(
                round=round_id, rivals=tuple(points[shift:] + points[:shift] for points in round_log.unsure)
            )

    def _is_behind(self) -> bool:
        """Whether the last round log is a round that has been played, so that the next one has none yet."""
        return self._last.id in self._verdicts or self._last.next_leader is not None

    def _edit_cards(self, command: ask.CardCommand) -> Changes:
        verdict = self._verdict(command.round)
        round_log = self._scorer.ledger.round_log(command.round)
        editor = CardEditor(self._scorer, command.round, verdict)
        if isinstance(command, ask.SetBluff) and command.bluff:
            self._check_bluff(verdict.turns[: editor.find(command.turn)], command.round)
        if isinstance(command, ask.InsertCard) and command.bluff:
            before = verdict.turns[: editor.find(command.after) + 1] if command.after else ()
            self._check_bluff(before, command.round)
        if isinstance(command, ask.SetPlayer | ask.SetTaker):
            self._check_slip(command, verdict.turns[: editor.find(command.turn) + 1])
        plays = PLAYS_IN_ROUND - verdict.cards_short
        full = sum(turn.item is not None for turn in verdict.plays) == plays
        if isinstance(command, ask.InsertCard) and full and command.after and command.after.player is not None:
            raise ask.Impossible("round_is_full", plays=plays)
        yield from editor.changes(command)
        if round_log and round_log.unsure is not None and round_log.said.hand_score is None:
            yield log.Unsure(round=command.round, rivals=None)

    def _respond(self, command: ask.Response) -> Changes:
        verdict = self._verdict(command.round)
        question = command.question
        topic = question.topic
        subject = question.subject
        if not any((topic, subject) == (open_.topic, open_.subject) for open_ in verdict.questions):
            raise ask.Outdated("that question has been settled meanwhile")
        if not isinstance(command, ask.AnswerQuestion):
            denied = question.answers if isinstance(command, ask.NoneOfThese) and topic is not Topic.CARD else ()
            yield log.Reply(round=command.round, claim=Claim(topic=topic, subject=subject, answers=denied, denied=True))
        elif topic is Topic.CARD:
            turn = verdict.turns[subject or 0]
            yield from self._edit_cards(ask.ReplaceCard(command.round, turn, Card(command.answer[0]), take=True))
        elif topic is Topic.LEADER:
            yield from self._lead(command.round, command.answer[0])
        elif topic is Topic.OVER and command.answer[0]:
            yield log.CallOver(round=command.round)
        elif topic is Topic.SHORT:
            yield from self._shorten(command.round, Shortage.of(command.answer))
        elif topic in (Topic.PLAYER, Topic.TAKER):
            turn = next(turn for turn in verdict.turns if turn.item == subject)
            named = command.answer[0]
            yield from self._edit_cards(
                ask.SetPlayer(command.round, turn, named)
                if topic is Topic.PLAYER
                else ask.SetTaker(command.round, turn, None if named == NOBODY else Taking(named))
            )
        elif topic is Topic.SCORE:
            yield from self._score(command.round, command.answer)
        else:
            most = len(DECK) if topic is Topic.HEAP_SIZE else MAX_ROUND_POINTS
            least = NOBODY if topic is Topic.MAJORITY else 0
            if command.answer not in question.answers and not all(least <= n <= most for n in command.answer):
                raise ask.Impossible("number_out_of_range", most=most)
            claims = claims_in(question, command.answer)
            if topic not in (Topic.BLUFF, Topic.PLAYED, Topic.OVER):
                self._check_words(command.round, claims)
            for claim in claims:
                yield log.Reply(round=command.round, claim=claim)

    def changes(self, command: ask.RoundCommand) -> Changes:
        match command:
            case ask.AddCard():
                yield from self._add(command.card, command.bluff)
            case ask.SetLeader():
                yield from self._lead(command.round, command.player)
            case ask.SetShortage():
                yield from self._shorten(command.round, command.shortage)
            case ask.EndRound():
                if self._verdict(command.round).complete:
                    raise ask.Outdated("that round is over already")
                yield log.CallOver(round=command.round)
            case ask.CountHeap():
                yield from self._count(command.round, command.count, command.take)
            case ask.FillPad():
                yield from self._pad(command.round, command.tallies, command.missing)
            case ask.ScoreByHand():
                yield from self._score(command.round, command.points)
            case ask.DiscardRound():
                self._verdict(command.round)
                yield log.Discard(round=command.round)
                if command.round == self._last.id:
                    yield log.NewRound(id=self._scorer.new_id())
            case ask.AnswerQuestion() | ask.NoneOfThese() | ask.DontKnow():
                yield from self._respond(command)
            case _:
                yield from self._edit_cards(command)
