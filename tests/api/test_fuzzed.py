"""Whatever arrives, the service's parsers give a sound value or a refusal.

For a long search: FUZZ_EXAMPLES=5000 pytest tests/api/test_fuzzed.py
"""

import asyncio
import json
import struct
from base64 import b64encode, urlsafe_b64encode
from contextlib import suppress
from ipaddress import ip_network
from itertools import pairwise
from types import SimpleNamespace

import grpc
import pytest
from connectrpc.errors import ConnectError
from google.protobuf.message_factory import GetMessageClass
from hypothesis import example as with_example
from hypothesis import given
from hypothesis import strategies as st

from kozyr.api.access.addresses import Origin
from kozyr.api.access.credentials import Credentials, table_named_by
from kozyr.api.calls.call import bearer_token
from kozyr.api.calls.routes import SERVICE
from kozyr.api.transports import codecs, grpc_web_text
from kozyr.errors import KozyrError
from tests.api.test_json import example
from tests.game.test_parsers_fuzzed import fuzz
from tests.support.party import Party, add_key, call, refusal_of

CREDENTIALS = Credentials(SimpleNamespace(secret=b"secret"))
TOKEN = CREDENTIALS.seat_token("ab" * 12, 7, 1)
ODD = "", "0", "_", ".", "-", " ", "\0", "\n", "²", "٣", "9" * 30, "=", "\\", '"', ",", "[", "}"

bits = st.sampled_from(ODD) | st.text(max_size=3)
scalars = st.one_of(
    st.sampled_from([None, True, "NaN", "1e999s", "-1s", "\ud800", 2**63, 10**400, -1, 1e308]),
    st.integers(),
    st.floats(),
    bits,
)
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(bits, inner, max_size=3)
)


@st.composite
def edited(draw, text):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(bits) + text[start + draw(st.integers(0, 3)) :]
    return text


@st.composite
def changed(draw, value):
    """With some fields left out, and some values replaced."""
    if draw(st.integers(0, 7)) == 7:
        return draw(values)
    if isinstance(value, dict):
        return {key: draw(changed(each)) for key, each in value.items() if draw(st.booleans())}
    return [draw(changed(each)) for each in value] if isinstance(value, list) else value


@fuzz
@given(edited(f"Bearer {TOKEN}") | st.text())
def test_only_the_token_that_was_issued_is_taken(authorization):
    token = bearer_token(authorization)
    assert table_named_by(token) in token
    with suppress(KozyrError):
        assert CREDENTIALS.read(token).who == {TOKEN: "seat", "": "anonymous"}[token]


@fuzz
@given(edited("[2001:db8::1%eth0]:80, 10.0.0.1"), edited("[::1]:8080"))
def test_any_headers_give_an_origin(forwarded_for, host):
    headers = [("x-forwarded-for", forwarded_for), ("host", host)]
    origin = Origin(lambda: "10.0.0.2:1", headers, [ip_network("10.0.0.0/8")])
    assert origin.address and origin.was_forwarded
    assert not origin.names_loopback or "1" in host


def through_text_mode(text, cuts):
    bounds = [0, *sorted(cuts), None]
    chunks, decoded = [text[a:b] for a, b in pairwise(bounds)], []

    async def receive():
        return {"type": "http.request", "body": chunks.pop(0), "more_body": bool(chunks)}

    async def binary(scope, receive, send):
        while chunks:
            decoded.append((await receive())["body"])

    asyncio.run(grpc_web_text.serve_as_text(binary, {"headers": []}, receive, None))
    return b"".join(decoded)


cuts = st.lists(st.integers(0, 40), max_size=4)


@fuzz
@given(st.lists(st.binary(max_size=8), max_size=4), st.sampled_from([b"", b"\r\n"]), cuts)
def test_grpc_web_text_is_decoded_however_it_is_padded_and_cut(pieces, between, cuts):
    assert through_text_mode(between.join(map(b64encode, pieces)), cuts) == b"".join(pieces)


@fuzz
@given(edited("AAAAAAI=e30=QUJD"), cuts)
def test_any_other_grpc_web_text_is_refused_or_shrinks(text, cuts):
    with suppress(ConnectError):
        assert len(through_text_mode(text.encode(), cuts)) <= len(text) * 3 / 4


def count(value):
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + sum(map(count, inner))


@fuzz
@given(values, st.sampled_from([None, 1]))
def test_json_values_are_counted_exactly(value, indent):
    request = {"options": {"any": value}}
    body, kind = json.dumps(request, indent=indent).encode(), request_class("CheckOptions")
    with pytest.raises(KozyrError, match="at most"):
        codecs.from_json(kind, body, count(request) - 1)
    try:
        codecs.from_json(kind, body, count(request))
    except KozyrError as error:
        assert error.reason.name == "INVALID_REQUEST"


def request_class(method):
    return GetMessageClass(SERVICE.methods_by_name[method].input_type)


@fuzz
@given(st.sampled_from([method.name for method in SERVICE.methods]), st.data())
def test_any_json_is_a_message_or_is_refused(method, data):
    kind = request_class(method)
    text = json.dumps(data.draw(changed(example(kind.DESCRIPTOR))))
    body = data.draw(st.just(text) | edited(text)).encode()
    try:
        message = codecs.from_json(kind, body, 8192)
    except KozyrError as error:
        assert error.reason.name == "INVALID_REQUEST" and error.message.isascii()
    else:
        assert codecs.from_json(kind, codecs.message_to_json(message), 8192) == message


@pytest.fixture(scope="module")
def pages(club):
    """For each call that pages: its credential, other fields, and a token that it gave."""
    key, party = add_key(club, "fuzzed"), Party(club)
    for _ in range(2):
        call(club, "CreateTable", key, variant="durak")
    table = call(club, "ListTables", key, page_size=1).next_page_token
    rating = urlsafe_b64encode(struct.pack(">d", 25) + b"anna").decode()
    return {
        "ListTables": (key, {}, table),
        "ListOpenTables": (key, {}, table),
        "ListRatings": (key, {"variant": "durak"}, rating),
        "ListEvents": (party.host, {}, f"{party.id}.1"),
        "ListChanges": (key, {}, call(club, "ListChanges", key).next_cursor),
    }


def check_page(club, pages, method, token):
    credential, fields, _ = pages[method]
    name = "cursor" if method == "ListChanges" else "page_token"
    try:
        call(club, method, credential, **fields, **{name: token})
    except grpc.RpcError as error:
        assert (refusal_of(error).reason, refusal_of(error).values["field"]) == (
            "INVALID_REQUEST",
            name,
        )


@fuzz
@given(st.data())
def test_a_changed_page_token_is_taken_or_refused_by_name(club, pages, data):
    method = data.draw(st.sampled_from(list(pages)))
    check_page(club, pages, method, data.draw(edited(pages[method][2])))


@fuzz
@given(st.floats(), bits)
@with_example(25.0, "\0")
def test_a_made_up_ratings_token_is_taken_or_refused_by_name(club, pages, rating, user_id):
    token = urlsafe_b64encode(struct.pack(">d", rating) + user_id.encode()).decode()
    check_page(club, pages, "ListRatings", token)
