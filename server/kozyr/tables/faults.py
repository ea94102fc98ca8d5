"""Keeps a plugin's exception away from callers, since its text may hold cards."""

from types import TracebackType

import structlog

from kozyr.errors import KozyrError, Reason

log = structlog.get_logger()


class PluginGuard:
    """`with PluginGuard(variant_id):` around any call into rules."""

    def __init__(self, variant: str) -> None:
        self._variant = variant

    def __enter__(self) -> None:
        pass

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if isinstance(error, Exception | SystemExit) and not isinstance(error, KozyrError):
            log.error("plugin failed", variant=self._variant, exc_info=error)
            message = f"The rules of {self._variant} failed. The table is as it was."
            raise KozyrError(Reason.PLUGIN_FAILED, message, variant=self._variant) from None
