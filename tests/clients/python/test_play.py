"""The two-way stream. ../test_behaviours.py has how it recovers."""

from queue import SimpleQueue

import pytest

from kozyr.v1 import game_service_pb2 as pb
from kozyr_client import Access, CallError
from tests.clients.python.games import durak_for_two


def batch(*commands):
    return pb.PlayRequest(commands=commands)


def test_each_command_gets_one_answer_under_its_own_id_even_if_ids_repeat(server, connect):
    client = connect(server.address)
    _, (anna, _) = durak_for_two(client)
    moves = [(7, "attack AS"), (7, "attack 7S"), (0, "attack 8S")]
    request = batch(*({"id": id, "move": {"move": move}} for id, move in moves))
    answers = [answer for response in client.play([request], anna) for answer in response.answers]
    assert [(answer.id, answer.HasField("error")) for answer in answers] == [
        (7, True),
        (7, False),
        (0, True),
    ]
    assert CallError.from_play(answers[0].error).values["rule"] == "not_held"
    assert not request.commands[0].move.request_id


def test_it_ends_when_the_requests_have_and_the_last_watch_is_given_up(server, connect):
    client = connect(server.address)
    _, (anna, _) = durak_for_two(client)
    requests = SimpleQueue()
    requests.put(batch({"id": 5, "watch": {}}))
    answers, watched = [], set()
    for response in client.play(iter(requests.get, None), anna):
        answers += [answer.id for answer in response.answers]
        if response.updates and not watched:
            requests.put(batch({"id": 6, "unwatch": 5}))
            requests.put(None)
        watched |= {update.id for update in response.updates}
    assert (answers, watched) == ([5, 6], {5})


def test_more_commands_than_one_request_can_hold_are_all_answered(server, connect):
    commands = [{"id": id, "token": "x" * 500, "watch": {}} for id in range(1000)]
    responses = connect(server.address).play([batch(*commands)])
    assert sorted(a.id for response in responses for a in response.answers) == list(range(1000))


def test_no_requests_give_no_responses(server, connect):
    assert list(connect(server.address).play([])) == []


def test_a_bad_token_for_the_whole_stream_is_not_retried(server, connect):
    responses = connect(server.address).play([batch({"watch": {}})], Access("table", "forged"))
    with pytest.raises(CallError) as refused:
        raise CallError.from_play(next(responses).answers[0].error)
    assert refused.value.reason == "INVALID_TOKEN"


def test_an_error_in_the_callers_requests_reaches_the_caller(server, connect):
    def requests():
        yield batch()
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        list(connect(server.address).play(requests()))
