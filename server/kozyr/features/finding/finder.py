"""FindTable: seats a caller among others who want the same kind of game.

Nodes do not coordinate. A seat is taken in one transaction with the pool's next version and the
request's id, so of two callers who decided on the same view of a pool, one decides again.
"""

from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from kozyr.errors import KozyrError, revoked
from kozyr.features.finding import pairing, sql
from kozyr.features.finding.pools import Pools, advance
from kozyr.features.finding.presence import first_lease
from kozyr.node.creation import table_id_for
from kozyr.node.live_table import LiveTable, request_id_reused
from kozyr.node.node import Node
from kozyr.node.rounds import Job, attempts, if_unchanged
from kozyr.node.uptime import now
from kozyr.storage.interface import ConflictError, Status
from kozyr.table import listing
from kozyr.table.actions import Join
from kozyr.table.commands import TokenHolder
from kozyr.table.header import Header
from kozyr.table.lobby import JoinTable
from kozyr.table.log import Receipt
from kozyr.table.match_outcomes import is_between_games
from kozyr.table.matches import DeclineSeat
from kozyr.table.model import Player, Table

Seat = tuple[LiveTable, TokenHolder]


class Request(Struct, frozen=True):
    wanted: Header  # a table of the kind, with its pool
    draft: Callable[[str], Header]  # makes such a table, given its id
    join: JoinTable
    receipt: Receipt | None
    another_game: bool

    @property
    def own_term(self) -> str | None:
        """Finds the caller's tables, if he can be known."""
        name = self.join.user_id or self.join.person
        return listing.term(self.wanted.application, "user", name) if name else None

    def caller_at(self, table: Table) -> Player | None:
        user_id, person = self.join.user_id, self.join.person
        if user_id:
            return table.player_for(user_id)
        return next((p for p in table.players if person and p.id and p.person == person), None)


class TableFinder:
    def __init__(self, node: Node, pools: Pools) -> None:
        self._node = node
        self._pools = pools

    async def find(self, request: Request) -> Seat:
        wanted, pools = request.wanted, self._pools
        pool = listing.term(wanted.application, "pool", wanted.pool)
        rating = await pools.rating_of(wanted, request.join.user_id)
        offers = await self._offers(request)
        async with pools.lock(pool):
            for _ in attempts():
                version, earlier = await pools.rows.read(pool, request.receipt)
                if earlier:
                    return await self._seat_given(request, earlier)
                while offers:
                    live, who = offers.pop()
                    with suppress(KozyrError):  # if it has just started, it is found below
                        await self._node.rounds.run(live, DeclineSeat(who))
                with suppress(ConflictError):
                    return await self._take_seat(request, pool, version, rating)
        raise AssertionError

    async def _offers(self, request: Request) -> list[Seat]:
        """The rematches that the caller waits for. Accepted later, one would be a second game."""
        if request.another_game or not request.own_term:
            return []
        terms = [request.own_term, listing.term(request.wanted.application, "rematch")]
        return [
            (live, _holder(player))
            for live, table in (await self._pools.search(terms, Status.WAITING)).values()
            if (player := request.caller_at(table)) and not player.expected
        ]

    async def _take_seat(self, request: Request, pool: str, version: int, rating: float) -> Seat:
        node, join, receipt = self._node, request.join, request.receipt
        if own := await self._own_seat(request):
            if receipt and not await node.store.transact_if(
                sql.note_search(receipt, own[0].id, now())
            ):
                raise ConflictError
            return own

        tables, waiting = await self._pools.waiting(pool)
        person = self._pools.digest(join.user_id) if join.user_id else join.person
        if best := pairing.table_for(pairing.Seeker(rating, person, join.avoids), waiting, now()):
            live, table = tables[best.table_id]
            job = Job(live, if_unchanged(table, join), receipt)
        else:
            header = request.draft(table_id_for(node.store, None))
            job = node.rounds.job_to_create(header, join, receipt)
            table = job.live.table
        guards = [advance(pool, version, len(waiting) + (not best))]
        guards += [sql.note_search(receipt, job.live.id, now())] if receipt else []
        guards += sql.set_leases(first_lease(table, join))
        await node.rounds.together([job], guards)
        return await node.get(job.live.id), TokenHolder(table.last_player_id + 1)

    async def _own_seat(self, request: Request) -> Seat | None:
        """In a game or match from this pool, unless the caller's part in it is over."""
        if request.another_game or not request.own_term:
            return None
        terms = [
            request.own_term,
            listing.term(request.wanted.application, "from", request.wanted.pool),
        ]
        in_a_pause = [Status.FINISHED] if request.wanted.match.games else []
        found = await self._pools.search(terms, Status.WAITING, Status.PLAYING, *in_a_pause)
        for live, table in found.values():
            if not (player := request.caller_at(table)) or player.quit_match:
                continue
            is_offer = table.status is Status.WAITING and not table.header.pool
            is_done = table.ending or player.resigned or player.has_finished
            if is_between_games(table) or not (is_offer or is_done):
                return live, _holder(player)
        return None

    async def _seat_given(self, request: Request, earlier: sql.Search) -> Seat:
        """To an earlier copy of the request. It may have been lost or moved since."""
        assert request.receipt
        if earlier.content != request.receipt.content:
            raise request_id_reused()
        live = await self._node.get(earlier.table_id)
        table = await self._node.refresh(live)
        if seq := live.log.requests.seq_of(request.receipt):
            (entry,) = await live.log.entries(seq - 1, seq)
            assert isinstance(entry.action, Join) and entry.action.id
            return live, TokenHolder(entry.action.id)
        moved = [each.player for each in table.departures if each.moved_to]
        if player := request.caller_at(replace(table, players=(*table.players, *moved))):
            return live, _holder(player)
        raise revoked("seat's token")


def _holder(player: Player) -> TokenHolder:
    return TokenHolder(player.id or 0, player.generation)
