"""What a table is made with. All of it is stored, so fields can only be added, with defaults.

Times here and throughout are in milliseconds.
"""

from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from kozyr.game import Deal

Json = dict[str, Any]

THREE_DAYS = 3 * 86_400_000


class Settings(Struct, frozen=True, omit_defaults=True):
    """How a table is run."""

    move_time: int = 0
    max_timeouts: int = 3
    bot_delay: int = 0
    hints: bool = False
    end_on_forfeit: bool = False
    key_only: bool = False
    public: bool = False
    rated: bool = False
    chat: bool = False
    manual_start: bool = False
    bot: str = ""


class MatchSettings(Struct, frozen=True, omit_defaults=True):
    """With no `games` it is a plain chain of rematches."""

    games: int = 0
    wins: int = 0
    losses: int = 0
    auto_advance: int | None = None


NO_MATCH = MatchSettings()


class Stake(Struct, frozen=True, omit_defaults=True):
    amount: int
    shares: tuple[int, ...] = ()
    per_point: int = 0


class RiggedMove(Struct, frozen=True, array_like=True):
    seat: int | None  # None is the first seat that is waited for
    text: str


class Fork(Struct, frozen=True):
    table_id: str
    seq: int
    entropy: tuple[str, ...]  # the original game's, so that the same cards come


class Header(Struct, frozen=True, kw_only=True, omit_defaults=True, eq=False, weakref=True):
    """One object for as long as its table is in memory, so caches may be keyed by it."""

    id: str
    created: int
    application: str | None
    invite_code: str
    variant: str
    version: int
    seats: int
    options: Json
    settings: Settings
    seed: str
    rematch_seed: str  # drawn now, so that it is committed to before anyone adds entropy
    content: bytes = b""  # a digest of the request that made it, to tell a retry from a reuse
    house_rules: dict[str, Json] = {}
    house_rule_versions: dict[str, int] = {}
    metadata: dict[str, str] = {}
    pool: str = ""  # what FindTable matches on; empty for any other table
    first_pool: str = ""  # of the found table that this is a rematch of
    start_time: int | None = field(default=None, name="starts_at")

    stake: Stake | None = None
    match: MatchSettings = NO_MATCH
    match_id: str = ""  # empty at the first table of a match
    game_number: int = 1
    previous_id: str = ""

    rig: tuple[Deal, ...] | None = None  # None unless it was made with a rig
    position: Json | None = None
    carry: tuple[Json, ...] = ()  # by seat, in place of the players' own
    first_moves: tuple[RiggedMove, ...] = ()
    frozen_clock: bool = False
    frozen_at: int | None = None  # where a match's frozen clock stood as this table was made
    fork: Fork | None = None

    @property
    def is_competitive(self) -> bool:
        return self.settings.rated or self.stake is not None

    @property
    def is_rigged_match(self) -> bool:
        """Its later games have a rig too, so that a test can play them."""
        return self.rig is not None and self.match.games > 0

    @property
    def is_for_strangers(self) -> bool:
        return bool(self.pool) or self.settings.public

    def protected(self) -> "Header":
        """A rated or staked table admits no strangers, and its loser cannot stall for ever."""
        if not self.is_competitive or (self.settings.key_only and self.settings.move_time):
            return self
        move_time = self.settings.move_time or THREE_DAYS
        return replace(self, settings=replace(self.settings, key_only=True, move_time=move_time))

    @property
    def rules(self) -> tuple[str, int, dict[str, int]]:
        """What `Catalogue.find` needs to give the exact rules that the table was made with."""
        return self.variant, self.version, self.house_rule_versions
