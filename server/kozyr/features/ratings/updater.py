"""Keeps applications' ratings up with their change feeds. It adds nothing to a move.

Any node may read a feed on. The cursor is stored with the ratings, so each game counts once.
"""

from collections import defaultdict
from collections.abc import Collection

import structlog
from msgspec.structs import replace

from kozyr.features.feed.changes import ChangeFeed, CursorExpiredError, Page
from kozyr.features.ratings.model import after_game, first_rating
from kozyr.features.ratings.repeats import discount, rivals_in, with_game
from kozyr.features.ratings.sql import Meetings, Rating, RatingRows
from kozyr.node.lock import FailFastLock
from kozyr.node.node import Node
from kozyr.node.periodic import Periodic
from kozyr.storage.interface import ChangeKind
from kozyr.table.commands import RateGame
from kozyr.table.summary import Summary, read_summary

log = structlog.get_logger()

_GAMES_AT_ONCE = 50


class Ratings:
    def __init__(self, node: Node) -> None:
        self._store = node.store
        self._locks: defaultdict[str, FailFastLock] = defaultdict(FailFastLock)
        self._catch_ups: defaultdict[str, int] = defaultdict(int)  # started, by application
        self._last_finished: defaultdict[str, int] = defaultdict(int)
        node.rounds.on(RateGame, lambda _, game: node.tasks.spawn(self.catch_up(game.application)))

    def start(self, periodic: Periodic) -> None:
        periodic.every(60, self._catch_up_all)

    async def _catch_up_all(self) -> None:
        """For the games whose node died before it had rated them."""
        for application in {key.application for key in await self._store.keys()}:
            await self.catch_up(application)

    async def catch_up(self, application: str) -> None:
        """Rate every game that has finished so far."""
        earlier = self._catch_ups[application]
        async with self._locks[application]:
            # Callers share a catch-up only if it started after they arrived, so none sees
            # stale ratings.
            if self._last_finished[application] <= earlier:
                self._catch_ups[application] += 1
                while await self._rate_a_page(application):
                    pass
                self._last_finished[application] = self._catch_ups[application]

    async def of(
        self, application: str, variant: str, user_ids: Collection[str]
    ) -> dict[str, Rating]:
        """Each user's rating as stored, or else a newcomer's."""
        stored = await RatingRows(self._store, application).of(variant, set(user_ids))
        ratings = {user_id: first_rating(user_id, variant) for user_id in user_ids}
        return ratings | {rating.user_id: rating for rating in stored}

    async def erase(self, application: str, user_id: str) -> None:
        """A game in the feed could rate the user anew, so erase him from the feed first."""
        await RatingRows(self._store, application).erase(user_id)

    async def _rate_a_page(self, application: str) -> bool:
        """Says whether there may be more."""
        rows = RatingRows(self._store, application)
        cursor = await rows.cursor()
        page = await self._read(application, cursor.position)
        if page.position == cursor.position:
            return False
        games: defaultdict[str, list[Summary]] = defaultdict(list)
        for change in page.changes:
            if (game := read_summary(change.summary)) and _is_rated(game):
                games[game.variant].append(_without_erased_users(game))

        changed: list[Rating] = []
        met: list[Meetings] = []
        for variant, played in games.items():
            users = {each.user_id for game in played for each in game.participants}
            ratings = await self.of(application, variant, users)
            meetings = {(m.user_id, m.rival_id): m for m in await rows.meetings(variant, users)}
            for game in played:
                now = {p: with_game(meetings.get(p), p, game) for p in rivals_in(game)}
                meetings |= now
                met += now.values()
                discounts = {pair: discount(each) for pair, each in now.items()}
                for rating in after_game(game.participants, game.teams, ratings, discounts):
                    ratings[rating.user_id] = rating
            changed += [rating for rating in ratings.values() if rating.user_id]
        saved = await rows.save(changed, met, cursor, page.position)
        return not saved or len(page.changes) == _GAMES_AT_ONCE

    async def _read(self, application: str, after: int) -> Page:
        feed, kinds = ChangeFeed(self._store, application), [ChangeKind.FINISHED]
        try:
            return await feed.read(after or None, kinds, _GAMES_AT_ONCE)
        except CursorExpiredError:
            log.warning("changes expired before ratings read them", application=application)
            return await feed.read(None, kinds, _GAMES_AT_ONCE)


def _is_rated(game: Summary) -> bool:
    people_only = not any(participant.bot for participant in game.participants)
    return game.settings.rated and not game.fork and people_only


def _without_erased_users(game: Summary) -> Summary:
    """The id that stands for an erased user must get no rating."""
    people = [replace(each, user_id="") if each.erased else each for each in game.participants]
    return replace(game, participants=people)
