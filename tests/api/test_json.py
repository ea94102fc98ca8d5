"""Every message is written as protobuf's own JSON printer writes it."""

import json

import pytest
from google.protobuf import json_format
from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message_factory import GetMessageClass

from kozyr.api.transports import codecs
from kozyr.v1 import game_service_pb2, table_pb2

MESSAGES = {
    **game_service_pb2.DESCRIPTOR.message_types_by_name,
    **table_pb2.DESCRIPTOR.message_types_by_name,
}
WELL_KNOWN = {
    "Timestamp": "2026-01-02T03:04:05.060Z",
    "Duration": "1.500s",
    "Struct": {"deck": 36, "teams": [[0, 2], None], "free_order": True},
}
SCALARS = {Field.CPPTYPE_STRING: 'Оля "<♠>"\n', Field.CPPTYPE_BOOL: True, Field.CPPTYPE_DOUBLE: 2.5}


def example(message):
    """As JSON, with every field set, and the first of each choice."""
    chosen = [
        f for f in message.fields if not f.containing_oneof or f is f.containing_oneof.fields[0]
    ]
    return {field.json_name: value_of(field) for field in chosen}


def value_of(field):
    inner = field.message_type
    if inner and inner.GetOptions().map_entry:
        return {"1": value_of(inner.fields_by_name["value"])}
    one = WELL_KNOWN.get(inner.name) or example(inner) if inner else SCALARS.get(field.cpp_type, 1)
    return [one] if field.is_repeated else one


@pytest.mark.parametrize("name", MESSAGES)
def test_a_message_with_every_field_set(name):
    message = json_format.ParseDict(example(MESSAGES[name]), GetMessageClass(MESSAGES[name])())
    assert json.loads(codecs.message_to_json(message)) == json_format.MessageToDict(message)


def test_pieces_of_one_message_are_merged():
    pieces = [
        table_pb2.State(seat=0, facts={"trump": "S"}, scores=[1]),
        table_pb2.State(facts={"deal": "2"}, scores=[2], result={"reason": "durak"}),
        table_pb2.State(result={"text": "Ничья"}),
    ]
    written = codecs.to_json(table_pb2.State, b"".join(p.SerializeToString() for p in pieces))
    assert json.loads(written) == {
        "seat": 0,
        "facts": {"trump": "S", "deal": "2"},
        "scores": [1, 2],
        "result": {"reason": "durak", "text": "Ничья"},
    }
