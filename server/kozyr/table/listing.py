"""What is written beside a table's entries: its summary, its index terms and its changes."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b

from kozyr.plugins.gateway import PluginCall, PluginFailedError
from kozyr.storage.interface import Append, ChangeKind, Changes, Listing, NewTable, Status, Write
from kozyr.table import clock, log
from kozyr.table.actions import Erase, HandOver, Join, Leave, QuitMatch, Regroup, Remove
from kozyr.table.attendance import is_attended
from kozyr.table.log import Entry
from kozyr.table.match_outcomes import is_between_games
from kozyr.table.model import Table
from kozyr.table.summary import (
    Summary,
    is_at_stake,
    is_settled,
    read_summary,
    summary_of,
    write_summary,
)

_TURN = ((ChangeKind.TURN, ""),)


def term(application: str | None, name: str, value: str = "") -> str:
    """What `Store.search` finds tables by. An application's name has no spaces."""
    return f"{application or ''} {name} {value}"


SEARCHING = term(None, "searching")
"""With a seat after it, the term by which each person who waits at a found table is counted."""


def metadata_term(application: str, key: str, value: str) -> str:
    return term(application, "metadata", _digest(f"{len(key)} {key}{value}"))


def awaited_mark(user_id: str) -> str:
    """What `Store.search` takes as `awaited`. It is hex, so no id can match a part of another."""
    return f" {user_id.encode().hex()} "


def terms_of(table: Table) -> list[str]:
    """All that find an application's table."""
    return list(set(_terms(table)))


def write_for(before: Table, table: Table, entries: Sequence[Entry], is_new: bool) -> Write:
    """The write that takes `before` to `table`."""
    header, written = table.header, [log.write(entry) for entry in entries]
    log.read_entries(written)  # what cannot be read back must never be stored
    append = Append(
        header.id,
        before.seq,
        written,
        table.at,
        table.status,
        clock.next_due(table),
        _listing_after(before, table, entries),
        before.at if before.seq else None,
    )
    if not is_new:
        return append
    stored_header = log.write(header)
    return NewTable(header.invite_code, header.application, header.variant, stored_header, append)


def relisting(stored_summary: str | None, table: Table) -> Listing | None:
    """The listing of a table that has been loaded, if the stored one is out of date.

    That is when a suspension has begun or ended, or the summary is missing or damaged. If the
    plugin fails, the next load tries again.
    """
    header = table.header
    if not header.application:
        return None
    try:
        with PluginCall(header.variant, header.id):
            summary = summary_of(table)
    except PluginFailedError:
        return None
    if write_summary(summary) == stored_summary:
        return None
    listed = read_summary(stored_summary)
    was_suspended = listed is not None and listed.suspended
    changes: Changes = ()
    if summary.suspended and not was_suspended:
        changes = [(ChangeKind.SUSPENDED, "")]
    elif was_suspended and table.game:
        changes = _TURN
    return _listing(table, summary, changes, with_terms=True)


def _listing_after(before: Table, table: Table, entries: Sequence[Entry]) -> Listing | None:
    header = table.header
    if not header.application:
        is_listed = header.is_for_strangers or header.first_pool
        if is_listed and not (before.status is table.status is Status.PLAYING):
            return Listing("", terms=list(set(_finding_terms(table))))
        return None
    only_the_game_moved = (
        before.players is table.players
        and before.status is table.status
        and before.absent is table.absent
        and before.metadata is table.metadata
        and before.match_cut_short is table.match_cut_short
        and before.rematch_id is table.rematch_id
        and before.seq > 0
    )
    changes = [] if only_the_game_moved else list(_table_changes(before, table, entries))
    if _is_new_turn(before, table):
        changes += _TURN
    return _listing(table, summary_of(table), changes, with_terms=not only_the_game_moved)


def _listing(table: Table, summary: Summary, changes: Changes, *, with_terms: bool) -> Listing:
    awaited = "".join(map(awaited_mark, summary.awaited_users))
    if not with_terms:
        return Listing(write_summary(summary), awaited, changes)
    users = {player.user_id for player in (*table.players, *table.former, *table.dropouts)} - {""}
    return Listing(write_summary(summary), awaited, changes, terms_of(table), list(users))


def _terms(table: Table) -> Iterator[str]:
    application = table.header.application or ""
    yield term(application, "all")
    yield term(application, "variant", table.header.variant)
    yield from (metadata_term(application, *pair) for pair in table.metadata.items())
    played = (*table.players, *table.former)
    yield from (term(application, "user", each.user_id) for each in played if each.user_id)
    if table.free_seats:
        yield term(application, "free")
    yield from _finding_terms(table)


def _finding_terms(table: Table) -> Iterator[str]:
    """For ListOpenTables and FindTable, which serve anonymous callers too."""
    header = table.header
    if not table.ending or is_between_games(table):
        yield from (term(None, "user", each.person) for each in table.players if each.person)
        if pool := header.pool or header.first_pool:
            yield term(header.application, "from", pool)
        if header.previous_id and table.status is Status.WAITING:
            yield term(header.application, "rematch")
    if table.free_seats:
        yield term(header.application, "variant", header.variant)
        if header.settings.public and is_attended(table):
            yield term(header.application, "open")
        if header.pool:
            yield term(header.application, "pool", header.pool)
            yield from (f"{SEARCHING}{each.seat}" for each in table.players if each.id)


def on_deletion(stored_summary: str | None) -> Changes:
    """What frees the stakes of a table that is being deleted. Its log may be damaged."""
    summary = read_summary(stored_summary)
    if not summary or not summary.stake or summary.settled:
        return ()
    if summary.payouts:
        return [(ChangeKind.SETTLED, "")]
    seated = summary.players if summary.status is Status.WAITING else ()
    return [(ChangeKind.LEFT, player.user_id) for player in seated if player.user_id]


def _table_changes(
    before: Table, table: Table, entries: Sequence[Entry]
) -> Iterator[tuple[ChangeKind, str]]:
    """All but turns. The store itself adds `created` and `deleted`."""
    # A backend holds a stake from `joined` to `left` or `settled`, so bound stakes get neither.
    if not is_at_stake(before):
        yield from _comings_and_goings(before, entries)
    if table.was_dealt and not before.was_dealt:
        yield ChangeKind.STARTED, ""
    if table.ending and not before.ending:
        if table.header.stake and not is_at_stake(table):
            yield from ((ChangeKind.LEFT, each.user_id) for each in table.players if each.user_id)
        yield ChangeKind.FINISHED if table.result else ChangeKind.ABORTED, ""
    if is_settled(table) and not is_settled(before):
        yield ChangeKind.SETTLED, ""


def _comings_and_goings(
    before: Table, entries: Sequence[Entry]
) -> Iterator[tuple[ChangeKind, str]]:
    users = {player.seat: player.user_id for player in before.players}
    for entry in entries:
        match entry.action:
            case Join(seat=seat, user_id=user_id) | HandOver(seat=seat, user_id=user_id):
                users[seat] = user_id
                yield ChangeKind.JOINED, user_id
            case Leave() | Regroup() | Remove() | QuitMatch() as leaving if not before.ending:
                yield ChangeKind.LEFT, users.pop(leaving.seat, "")
            case Erase(player_ids=ids, replacement_id=user_id) if not before.ending:
                erased = [each for each in before.players if each.id in ids and each.seat in users]
                yield from ((ChangeKind.LEFT, user_id) for _ in erased)


def _is_new_turn(before: Table, table: Table) -> bool:
    """Bots that play among themselves make no turns, after the first that says so."""
    if not table.game:
        return False
    was, awaited = _people_awaited(before), _people_awaited(table)
    moved_on = table.turn_seq != before.turn_seq or table.deadline != before.deadline
    return was != awaited or (moved_on and bool(awaited))


def _people_awaited(table: Table) -> list[int]:
    seats = table.game.waiting_for if table.game else ()
    return [seat for seat in seats if not table.players[seat].bot]


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=16).hexdigest()
