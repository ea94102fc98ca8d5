"""All that a plugin imports. Pure: no I/O and no protobuf."""

from kozyr.game.bots import Bot, Policy, Sight, random_bot
from kozyr.game.cards import (
    PICTURE_JOKERS,
    Card,
    Cards,
    Rank,
    Suit,
    deck_of,
    read_cards,
    without,
    write_cards,
)
from kozyr.game.chance import Chance, Deal, read_deal
from kozyr.game.errors import (
    IllegalMoveError,
    OptionError,
    OutOfTurnError,
    RigError,
    UnreadableError,
)
from kozyr.game.house_rules import AnyHouseRule, HouseRule
from kozyr.game.labels import Labels
from kozyr.game.moves import Move, read_move
from kozyr.game.options import check_seat, open_choice
from kozyr.game.phases import ExtraPhase
from kozyr.game.referee import Game
from kozyr.game.refusals import Refusal
from kozyr.game.results import Cell, Column, Result, Row, places_by
from kozyr.game.rules import GameState, Options, Rules, Seat, SideMove
from kozyr.game.scene import (
    EVERYONE,
    NOBODY,
    Audience,
    Event,
    Fact,
    Facts,
    Layout,
    Place,
    Scene,
    Secret,
    Zone,
    only,
)
from kozyr.game.seed import Seed
from kozyr.game.solver import side_of, solve
from kozyr.game.step import Step
from kozyr.game.variant import Variant, hookimpl
from kozyr.game.views import EventView, SceneView, ZoneView

__all__ = [
    "EVERYONE",
    "NOBODY",
    "PICTURE_JOKERS",
    "AnyHouseRule",
    "Audience",
    "Bot",
    "Card",
    "Cards",
    "Cell",
    "Chance",
    "Column",
    "Deal",
    "Event",
    "EventView",
    "ExtraPhase",
    "Fact",
    "Facts",
    "Game",
    "GameState",
    "HouseRule",
    "IllegalMoveError",
    "Labels",
    "Layout",
    "Move",
    "OptionError",
    "Options",
    "OutOfTurnError",
    "Place",
    "Policy",
    "Rank",
    "Refusal",
    "Result",
    "RigError",
    "Row",
    "Rules",
    "Scene",
    "SceneView",
    "Seat",
    "Secret",
    "Seed",
    "SideMove",
    "Sight",
    "Step",
    "Suit",
    "UnreadableError",
    "Variant",
    "Zone",
    "ZoneView",
    "check_seat",
    "deck_of",
    "hookimpl",
    "only",
    "open_choice",
    "places_by",
    "random_bot",
    "read_cards",
    "read_deal",
    "read_move",
    "side_of",
    "solve",
    "without",
    "write_cards",
]
