"""Finished text in a player's language, made from what that player may see."""

from kozyr.text.board import board_text, card_faces
from kozyr.text.describing import Description, describe, plain_labels
from kozyr.text.errors import error_text
from kozyr.text.languages import Languages
from kozyr.text.rules import rules_text
from kozyr.text.table import TableText
from kozyr.text.translations import TranslationError
from kozyr.text.typed import read_typed
from kozyr.text.wording import Wording

__all__ = [
    "Description",
    "Languages",
    "TableText",
    "TranslationError",
    "Wording",
    "board_text",
    "card_faces",
    "describe",
    "error_text",
    "plain_labels",
    "read_typed",
    "rules_text",
]
