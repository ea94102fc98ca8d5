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
    """A rigged deal, position or carry that cannot be played."""

    _reason = Reason.INVALID_RIG


class OptionError(SpecificError):
    """Options that cannot be played. Name each one at fault; `seats` counts as one.

    A house rule's option is named `RULE-ID.option`. For a translation, `problem` picks the label
    `problem.PROBLEM`, and `values` fill it.
    """

    _reason = Reason.INVALID_OPTION

    def __init__(self, message: str, *options: str, problem: str = "", **values: object) -> None:
        coded = {"problem": problem} if problem else {}
        super().__init__(message, **values, **coded, options=",".join(options))
        if options == ("seats",):
            self.reason = Reason.INVALID_SEATS
