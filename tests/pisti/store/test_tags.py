"""The stored names of formats 1 to 3. Saved games hold them, so none may change or go."""

import json
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from typing import get_args, get_type_hints

import pytest

from engine.game import Setup
from engine.heap import Heap
from engine.log.entries import Edit, Entry, Remove
from engine.log.summaries import EditKind, EditSummary
from engine.rules import Bluff, Slip
from engine.verdict import Origin, Topic, Verdict
from pisti.store.codec import decode, encode
from pisti.store.saved import CameraSettings, Summary
from pisti.store.tags import FIELD_TAGS, TYPE_TAGS

# After `=` is what a field means when it is left out.
FIELDS = {
    "Adjustment": "side points reason=''",
    "Amend": "after change throughout=false",
    "Arrival": "id t candidates=[] trust direction=null turned=false face_down=false",
    "Blind": "id t seconds ongoing=false late_start=false hidden",
    "BottomCard": "id t candidates trust",
    "CallOver": "round",
    "Camerawork": "source=null clock=0 watched=0 zone=null pile=null demo=false imported=false paper=false",
    "Claim": "topic subject=null answers=[] denied=false",
    "Count": "round count",
    "Deed": (
        "act round=null card=null other_card=null bluff=0 topic=null points=[] amount=0 setup=null "
        "player=null other_player=null side=null name='' reason='' rules=[] throughout=false"
    ),
    "Discard": "round",
    "Edit": "id changes undoable deed=null at=0 screen=''",
    "Entered": "id card captures=null player=null seen=null bluff=0",
    "Handover": "leader first=false seats=[] seats_from=0",
    "HeapCount": "side read=[] added=[] removed=[] size=null",
    "HeapsGathered": "id t trust",
    "Hold": "round handover",
    "Insert": "round after entered",
    "Lead": "round player",
    "LeadNext": "round player",
    "Lineup": "members own_pistis rounds=0 points=0 tallied_rounds=0 pistis=0",
    "Lull": "id t seconds",
    "NewRound": "id first=null quiet=false",
    "NothingAfter": "round item",
    "Person": (
        "name seat side rounds=0 pistis=0 believed_bluffs=0 true_bluffs=0 false_bluffs=0 caught_bluffs=0 "
        "out_of_turn=0 piles_left=0 piles_taken=0"
    ),
    "Question": "topic subject=null answers=[] evidence=null askable",
    "Redo": "edit at=0 screen=''",
    "Remove": "item",
    "Rename": "after player name",
    "Replace": "item card held=false",
    "Reply": "round claim",
    "RuleChange": "rule value",
    "Rules": (
        "players teams target clockwise=false jack_pisti ace_pisti last_card_pisti=false bluff=false "
        "true_bluff false_bluff rounds=0 hide_cards=false jack_on_any=0"
    ),
    "SeatSwap": "player other",
    "Setup": "rules names=[] leader=0",
    "StockGone": "id t trust",
    "Substitution": "player name",
    "Summary": "totals rounds winner provisional pistis setup=null people=[] lineups=[] comeback=0 hidden_points=[]",
    "Sweep": "id t trust direction=null",
    "Turn": (
        "card player origin item=null after=null sweep=null taker=null pisti_points=0 guess=null "
        "suggestions=[] bluff=0 bluff_points=0 slip=null"
    ),
    "Undo": "edit keep=[] at=0 screen=''",
    "Unsure": "round rivals",
    "Verdict": (
        "leader turns=[] heaps points complete=false by_hand=false lost=false questions=[] rivals=[] "
        "seats=[] to_count=[] count_first=false counts=[] cards_guessed=false overruled=null cards_short=0 missing=[]"
    ),
}
HEAP_FIELDS = "cards scoring pistis double_pistis pisti_points majority true_bluffs caught_bluffs bluff_points"
MEMBERS = {
    EditKind: (
        "add_card replace_card insert_card remove_card swap_cards bluff leader end_round count pad score "
        "discard answer no_answer rename take_over swap_seats rules adjust correction "
        "player pile_left pile_taken short_deck"
    ),
    Bluff: "NONE=0 BELIEVED=1 TRUE=2 FALSE=3",
    Slip: "left taken out_of_turn",
    Origin: "read deduced entered",
    Topic: (
        "holder majority pistis all_pistis card_points score card leader heap_size bluff played aces jacks pisti_tally "
        "over player taker short"
    ),
}


def classes_in(kind):
    """Itself, and all that a value of it can hold."""
    parts = get_type_hints(kind).values() if is_dataclass(kind) else get_args(kind)
    return {kind}.union(*map(classes_in, parts))


STORED = set().union(*map(classes_in, (Entry, Verdict, Setup, Summary, CameraSettings)))


def stored_field(kind, field):
    name = FIELD_TAGS.get(kind, {}).get(field.name, field.name)
    return name if field.default else f"{name}={json.dumps(field.default)}".replace('""', "''")


def test_every_stored_class_keeps_its_tag_its_fields_and_their_empty_defaults():
    today = {
        TYPE_TAGS[kind]: {stored_field(kind, field) for field in fields(kind)} for kind in STORED if is_dataclass(kind)
    }
    assert today == {tag: set(names.split()) for tag, names in FIELDS.items()}
    assert len(set(TYPE_TAGS.values())) == len(TYPE_TAGS)


def test_a_heap_is_stored_whole_and_with_no_tag():
    assert json.loads(encode(Heap())) == dict.fromkeys(HEAP_FIELDS.split(), 0)


def test_every_stored_enum_keeps_its_values():
    def stored(member):
        # A bare number would not show that two members had changed places.
        return f"{member.name}={member.value}" if isinstance(member, int) else member.value

    today = {kind: set(map(stored, kind)) for kind in STORED if isinstance(kind, type) and issubclass(kind, Enum)}
    assert today == {kind: set(members.split()) for kind, members in MEMBERS.items()}


def test_an_edit_is_written_under_its_stored_names_and_without_empty_defaults():
    edit = Edit(id=7, changes=(Remove(item=3),), summary=EditSummary(kind=EditKind.REMOVE_CARD))
    assert json.loads(encode(edit)) == {
        "type": "Edit",
        "id": 7,
        "changes": [{"type": "Remove", "item": 3}],
        "undoable": True,
        "deed": {"type": "Deed", "act": "remove_card"},
    }
    read = decode(Entry, encode(edit))
    assert read == edit
    assert read.summary.kind is EditKind.REMOVE_CARD


def test_a_class_with_no_tag_is_not_stored_under_its_name_in_python():
    @dataclass
    class Stranger:
        id: int

    with pytest.raises(TypeError, match="Stranger cannot be stored"):
        encode(Stranger(1))


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "[]",
        '{"edit":1}',
        '{"type":"Unheard"}',
        '{"type":"Redo"}',
        '{"type":"Redo","edit":1,"unheard":2}',
        '{"type":"Arrival","id":1,"t":0,"candidates":[["1X",1]]}',
        '{"type":"Arrival","id":1,"t":0,"candidates":[["AS"]]}',
        '{"type":"Edit","id":1,"changes":[],"deed":{"act":"unheard"}}',
    ],
)
def test_a_damaged_entry_is_refused(text):
    with pytest.raises(ValueError):
        decode(Entry, text)
