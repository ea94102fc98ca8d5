"""What the referee raises."""

from kozyr.errors import Reason, SpecificError


class UnreadableError(SpecificError):
    """Text that is not a card or a move."""

    REASON = Reason.UNREADABLE_MOVE


class IllegalMoveError(SpecificError):
    """A move that the rules do not list."""

    REASON = Reason.ILLEGAL_MOVE


class OutOfTurnError(SpecificError):
    """A move by a seat that may not act."""

    REASON = Reason.NOT_YOUR_TURN


class RigError(SpecificError):
    """A rigged deal that cannot be dealt."""

    REASON = Reason.INVALID_RIG


class OptionError(SpecificError):
    """Options that cannot be played. Name each one at fault; `seats` counts as one."""

    REASON = Reason.INVALID_OPTION

    def __init__(self, message: str, *options: str) -> None:
        super().__init__(message, options=",".join(options))
