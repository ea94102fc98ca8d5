"""Says where a plugin raised, exited or ran out of time."""

import sysconfig
import traceback
from pathlib import Path

import kozyr
from kozyr.plugins.watchdog import RuleTimeout

CRASHES = (Exception, RuleTimeout, SystemExit)

_ENGINE = Path(kozyr.__file__).parent
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))


def place_of(error: BaseException) -> str:
    """The innermost function of the plugin's, or failing that the innermost of all."""
    frames = traceback.extract_tb(error.__traceback__)
    frame = ([frame for frame in frames if is_plugin_code(Path(frame.filename))] or frames)[-1]
    return f"{frame.name}() at {frame.filename}:{frame.lineno}"


def is_plugin_code(file: Path) -> bool:
    is_standard = file.is_relative_to(_STANDARD_LIBRARY) and "site-packages" not in file.parts
    return not (is_standard or file.is_relative_to(_ENGINE))
