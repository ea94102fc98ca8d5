"""The one way into a plugin's code: it limits the time, logs a fault and hides its text."""

import signal
from collections.abc import Collection
from types import TracebackType

import structlog

from kozyr.errors import KozyrError, Reason
from kozyr.plugins.watchdog import RuleTimeout, TimeLimit

log = structlog.get_logger()


class PluginFailedError(KozyrError):
    """It never quotes the plugin's exception, whose text may hold cards."""

    def __init__(self, variant: str, *, timed_out: bool) -> None:
        failed = "took too long" if timed_out else "failed"
        message = f"The rules of {variant} {failed}. The table is as it was."
        super().__init__(Reason.PLUGIN_FAILED, message, variant=variant)
        self.timed_out = timed_out


class PluginCall(TimeLimit):
    """`with PluginCall(variant_id, table_id):` around any call into a plugin. Never await in it.

    Whatever the block raises becomes `PluginFailedError`, except the `refusals` named.
    """

    __slots__ = ("_refusals", "_table_id", "_variant")

    def __init__(self, variant: str, table_id: str = "", refusals: Collection[Reason] = ()) -> None:
        self._variant = variant
        self._table_id = table_id
        self._refusals = refusals

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        TimeLimit.__exit__(self, kind, error, traceback)
        if error is None or isinstance(error, PluginFailedError) or _is_ctrl_c(error):
            return
        if isinstance(error, KozyrError) and error.reason in self._refusals:
            return
        log.error("plugin failed", table=self._table_id, variant=self._variant, exc_info=error)
        raise PluginFailedError(self._variant, timed_out=isinstance(error, RuleTimeout)) from None


def timed_out(error: BaseException) -> bool:
    return isinstance(error, PluginFailedError) and error.timed_out


def _is_ctrl_c(error: BaseException) -> bool:
    """A server handles the signal itself, so there only a plugin can have raised this."""
    by_default = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    return isinstance(error, KeyboardInterrupt) and by_default
