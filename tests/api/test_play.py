from tests.support.party import FINISHED, HANDS, Party, PlayStream, add_key, call, hand


def test_one_seat_on_the_streams_own_token(server):
    party = Party.rigged(server)
    with PlayStream(server, party.tokens[0]) as stream:
        stream.ask({"id": 7, "watch": {"after_seq": 0}})
        (answer,) = stream.ask(
            {"id": 8, "move": {"table_id": party.id, "move": "attack 7S", "request_id": "r"}}
        )
        stream.until(lambda: stream.updates and stream.updates[-1].state.seq == 3)

    assert (answer.seq, answer.HasField("error")) == (3, False)
    assert {update.id for update in stream.updates} == {7}
    assert [event for update in stream.updates for event in update.events] == party.events(0)
    assert party.move(0, "attack 7S", request_id="r").state.seq == 3, "a retry by the other road"


def test_many_tables_play_to_the_end_on_one_stream(server):
    parties = [Party(server) for _ in range(6)]
    seats = [(party, seat) for party in parties for seat in (0, 1)]
    with PlayStream(server) as stream:
        stream.send(
            *[{"id": n, "token": p.tokens[s], "watch": {}} for n, (p, s) in enumerate(seats)]
        )
        ended, moved, number = set(), set(), 100
        for batch in stream.responses:
            assert not any(answer.HasField("error") for answer in batch.answers)
            moves = []
            for update in batch.updates:
                (party, seat), state = seats[update.id], update.state
                assert (state.table_id, state.seat) == (party.id, seat)
                assert not hand(state, 1 - seat).cards or len(hand(state, 1 - seat).cards) == 1
                if update.ended:
                    ended.add(update.id)
                elif state.legal_moves and (party.id, state.seq) not in moved:
                    moved.add((party.id, state.seq))
                    move = {"move": state.legal_moves[0].text, "seen_seq": state.seq}
                    moves.append(
                        {"id": (number := number + 1), "token": party.tokens[seat], "move": move}
                    )
            if len(ended) == len(seats):
                break
            stream.send(*moves)

    assert [party.state().status for party in parties] == [FINISHED] * 6


def test_a_batch_is_taken_in_order_and_each_command_has_its_own_status(server):
    party = Party.rigged(server)
    attacker, defender = party.tokens
    with PlayStream(server) as stream:
        answers = stream.ask(
            {"id": 1, "token": attacker, "move": {"move": "attack 7S"}},
            {"id": 2, "token": defender, "move": {"move": "defend 9C on 7S"}},
            {"id": 3, "token": defender, "move": {"move": "defend 9S on 7S"}},
            {"id": 4, "move": {"table_id": party.id, "move": "pass"}},
            {"id": 5, "token": attacker},
        )

    assert [(answer.seq, answer.error.code, answer.error.reason) for answer in answers] == [
        (3, 0, ""),
        (0, 9, "ILLEGAL_MOVE"),
        (4, 0, ""),
        (0, 16, "MISSING_TOKEN"),
        (0, 3, "INVALID_REQUEST"),
    ]
    assert answers[1].error.values["rule"] and answers[1].error.message


def test_a_dead_token_or_an_unwatch_ends_one_watch_and_no_other(server):
    party = Party(server, seats=4, join=3)
    with PlayStream(server) as stream:
        stream.ask(*[{"id": seat, "token": party.tokens[seat], "watch": {}} for seat in range(3)])
        (twice,) = stream.ask({"id": 0, "token": party.host, "watch": {}})
        stream.ask({"id": 9, "unwatch": 2})
        party.ask("RemovePlayer", party.host, seat=1)
        party.join()
        stream.until(lambda: any(update.state.seq == 5 for update in stream.updates))

    assert twice.error.reason == "INVALID_REQUEST"
    assert [(u.id, u.error.reason) for u in stream.updates if u.ended] == [(1, "TOKEN_REVOKED")]
    assert {update.id for update in stream.updates if update.state.seq > 3} == {0}


def test_more_commands_than_can_be_in_flight_are_all_answered_before_the_stream_ends(server):
    with PlayStream(server) as stream:
        stream.send(*[{"id": number, "unwatch": 0} for number in range(3000)])
        stream.finish_sending()
        answered = [answer.id for batch in stream.responses for answer in batch.answers]
    assert sorted(answered) == list(range(3000))


def test_a_watch_a_move_and_an_unwatch_keep_their_order_whatever_their_credentials(
    start_server, location
):
    server = start_server("--testing", db=location)
    key = add_key(server, "site")
    rig = {"deals": [{"hands": HANDS[:2]}]}
    made = call(server, "CreateTable", key, variant="durak", options={"first_attacker": 0}, rig=rig)
    table = {"table_id": made.table_id}
    _, defender = (call(server, "JoinTable", key, user_id=user, **table) for user in "ab")
    with PlayStream(server, key) as stream:
        answers = stream.ask(
            {"id": 1, "watch": table},
            {"id": 2, "move": {**table, "user_id": "a", "move": "attack 7S"}},
            {"id": 3, "token": defender.seat_token, "move": {"move": "take"}},
            {"id": 4, "watch": table},
            {"id": 5, "unwatch": 4},
        )
        stream.until(lambda: any(u.id == 1 and u.state.seq == 4 for u in stream.updates))
        (again,) = stream.ask({"id": 4, "watch": table})

    assert [answer.seq for answer in answers] == [0, 3, 4, 0, 0]
    assert stream.updates[0].state.seq == 2
    assert not again.HasField("error")
