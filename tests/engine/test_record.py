import random
import unicodedata
from dataclasses import replace
from pathlib import Path

import pytest

from datasets.noisy_evidence import Noise
from engine.game import Game, Setup
from engine.record import IllegalRecord, MalformedRecord, RecordError, read_record, write_record
from tests.support.games import ALL_RULES, Evening, observe, scorer_after

CLEAN = "players: Ayşe, Işıl, Çağrı, Gökhan\nlead: Işıl\nup: 4D\nplay: 4S 10H 10D 9C\n"
SEEDS = Path(__file__).parents[2] / "seeds" / "games"


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1254")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "  \n\n"),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace(", ", ";"),
        CLEAN.replace(", ", " "),
        CLEAN.replace("lead: Işıl", "LEAD : IŞIL"),
        unicodedata.normalize("NFD", CLEAN),
        "Friday night\n" + CLEAN,
        "Friday 20:30\n" + CLEAN,
        "Pişti: the rematch\n" + CLEAN,
        "Game night\n" + CLEAN,
        *(
            CLEAN.replace("4S 10H 10D 9C", plays)
            for plays in (
                "4s, th, td, 9c.",
                "4♠ 10♥ 10♦ 9♣",
                "♠️4 ♥️10 ♦️10 ♣️9",
                "♠️ 4 ♥️ 10 ♦️ 10 ♣️ 9",
                "4 ♠ 10 ♥ 10 ♦ 9 ♣",
                "4S\t10H;10D # good\n  9C",
                "4S! 10H 10D! 9C",
            )
        ),
    ],
)
def test_a_record_as_people_save_it_reads_like_a_clean_one(data):
    game = read_record(data).game
    assert game == read_record(CLEAN).game
    assert (game.totals, game.setup.names[1]) == ((0, 13), "Işıl")


@pytest.mark.parametrize(
    ("text", "kind", "message"),
    [
        ("", MalformedRecord, "no game"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\x02\x01", MalformedRecord, "not text"),
        (b"up: 4D\nplay: 4S \0 5S 6S", MalformedRecord, "not text"),
        (b"#" * 2_000_001, MalformedRecord, "too large"),
        ("score: 0 0\n" * 1001, MalformedRecord, "more than 1000 rounds"),
        ("taget: 101\nup: 4D", MalformedRecord, '"taget" on line 1'),
        ("goal: 101\nup: 4D", MalformedRecord, '"goal" on line 1'),
        ("target 101\nup: 4D", MalformedRecord, "line 1"),
        ("target: many", MalformedRecord, "line 1: target needs a whole number"),
        ("target: 0", MalformedRecord, "between 1 and"),
        ("target: 101\ntarget: 151", MalformedRecord, "lines 1 and 2"),
        ("format: 3\nup: 4D", MalformedRecord, "newer"),
        ("players: Ane", MalformedRecord, "2, 3 or 4 players"),
        ("jack-pisti: 15", MalformedRecord, "10 or 20"),
        ("up: 4D\ntarget: 101", MalformedRecord, "before the first round"),
        ("up: 4D\nplay: 11S", MalformedRecord, '"11S" on line 2'),
        ("play: 4S", MalformedRecord, "up: line is missing before line 1"),
        ("4S 5S\nup: 4D", MalformedRecord, "line 1"),
        ("score: 14", MalformedRecord, "2 whole numbers"),
        ("score: 14 -2", MalformedRecord, "2 whole numbers"),
        ("lead: Zeynep\nup: 4D", MalformedRecord, "Zeynep"),
        ("up: 4D\nplay: 5S\nplay: 5S", IllegalRecord, "5S appears twice in round 1, on lines 2 and 3"),
        ("up: JD", IllegalRecord, "turned jack"),
        ("up: JD JS JH JC", IllegalRecord, "new deal"),
        ("up: 4D 5D", IllegalRecord, "only a jack"),
        ("up: 4D\nplay: 5S!", IllegalRecord, "cannot capture 4D"),
        ("up: 4D\nplay: 4S ?!", IllegalRecord, "empty table"),
        ("up: 4D\nplay: 5S\nup: 4D", IllegalRecord, "1 plays, not 48"),
        ("up: 4D\nplay: JS JH JD JC 4S 4H 4C 5S 5H 5D 5C ? 5S", IllegalRecord, "twice"),
        ("up: JS JH JD 4D\nplay: JC 4S 4H 4C ?!", IllegalRecord, "no cards are left"),
        ("score: 151 0\nscore: 1 1", IllegalRecord, "already won"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_record_is_refused_with_its_cause(text, kind, message):
    with pytest.raises(kind, match=message):
        read_record(text)


def test_an_unseen_capture_of_a_lone_card_is_a_question_until_elimination_settles_it():
    open_round = read_record("up: 4D\nplay: 4S 7H ?!").game.rounds[0]
    assert open_round.provisional
    assert {open_round.points, *open_round.rivals} == {(10, 0), (0, 0)}
    settled = read_record("up: 4D\nplay: 4S 7H ?! JS JH JD JC").game.rounds[0]
    assert (settled.provisional, settled.heaps[0].pistis) == (False, 1)


def test_a_card_captures_an_unseen_one_only_if_marked():
    assert read_record("up: 4D\nplay: 4S ? 7H!").game.rounds[0].heaps[0].pistis == 1
    assert read_record("up: 4D\nplay: 4S ? 7H").game.rounds[0].heaps[0].cards == 5


def test_a_capture_out_of_turn_goes_to_the_player_named():
    assert read_record("up: 4D\nplay: 4S 7H 7S@2").game.totals == (0, 10)


def test_a_round_of_nothing_but_unseen_cards_is_a_question():
    assert read_record("up: ?\nplay: " + "? ? ?! " * 16).game.provisional


@pytest.mark.parametrize("rules", ALL_RULES)
def test_a_filmed_game_reads_back_with_the_same_score_and_the_same_doubt(rules):
    for seed in range(4):
        evening, scorer = Evening(seed, rules, Noise()), scorer_after([], rules)
        for leader in (0, 1):
            observe(scorer, evening.round(leader)[1])
        observe(scorer, evening.round(2 % rules.players)[1][:30])
        game = scorer.standing().game
        again = read_record(write_record(game)).game
        summary = [
            [(r.points, r.leader, r.complete, r.complete and r.provisional) for r in g.rounds] for g in (game, again)
        ]
        assert summary[0] == summary[1]
        assert again.provisional >= game.provisional
        assert again.setup.rules == rules


@pytest.mark.parametrize("names", [("a,b", 'say "hi"', "#1", "x: y"), ("Ali", "Ali", "2", "<b>*Ç*</b> =1+1")])
@pytest.mark.parametrize("leader", range(4))
def test_any_name_survives_a_round_trip(names, leader):
    verdict = replace(read_record("score: 3 13").game.rounds[0], leader=leader)
    game = Game.of(Setup(names=names), [verdict])
    assert read_record(write_record(game)).game == game


def test_mangled_records_are_scored_or_refused_but_never_crash():
    rng, scored = random.Random(6), 0
    originals = [CLEAN.encode(), *(path.read_bytes() for path in sorted(SEEDS.glob("*.pisti")))]
    pieces = [
        *(
            word.encode()
            for word in ["?", "?!", "!", "@2", "@4", '"', ",", ":", "#", "-", "²", "٣", "\r", "\x00", "JS", "♦"]
        ),
        b"\xff",
        b"9" * 5000,
    ]
    pieces += [f"\n{key}: ".encode() for key in ("up", "play", "score", "lead", "unsure", "players", "target")]
    for _ in range(1500):
        words = rng.choice(originals).split(b" ")
        for _ in range(rng.randint(1, 4)):
            place = rng.randrange(len(words))
            words[place : place + rng.randint(0, 1)] = [rng.choice([*pieces, rng.choice(words), rng.randbytes(2)])]
        try:
            game = read_record(b" ".join(words)).game
        except RecordError as error:
            assert "\n" not in str(error) and len(str(error)) < 200
        else:
            assert read_record(write_record(game)).game.totals == game.totals
            scored += 1
    assert 200 < scored < 1300
