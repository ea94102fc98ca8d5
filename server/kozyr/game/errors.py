"""What the referee raises."""

from kozyr.errors import Reason, SpecificError


class UnreadableError(SpecificError):
    """Text that is not a card or a move."""

    _reason = Reason.UNREADABLE_MOVE


class IllegalMoveError(SpecificError):
    """A move that the rules do not list."""

    _reason = Reason.ILLEGAL_MOVE


class OutOfTurnError(SpecificError):
    """A move by a seat that may not act."""

    _reason = Reason.NOT_YOUR_TURN


class RigError(SpecificError):
    """A rigged deal that cannot be dealt."""

    _reason = Reason.INVALID_RIG


class OptionError(SpecificError):
    """Options that cannot be played. Name each one at fault; `seats` counts as one."""

    _reason = Reason.INVALID_OPTION

    def __init__(self, message: str, *options: str) -> None:
        super().__init__(message, options=",".join(options))
        if options == ("seats",):
            self.reason = Reason.INVALID_SEATS
