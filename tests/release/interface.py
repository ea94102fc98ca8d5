"""All that a program may rely on, beyond the proto, as one line for each name."""

import inspect
import json
from enum import Enum
from importlib import import_module
from pathlib import Path

import typer

from kozyr.cli.app import app
from kozyr.errors import Reason
from kozyr.game import Options
from kozyr.game.options import options_schema
from kozyr.plugins import load_catalogue

PINNED = Path(__file__).with_name("interface.txt")
SCENARIO_SCHEMA = Path(__file__).parents[2] / "docs/scenario.schema.json"
MODULES = (
    *("kozyr.errors", "kozyr.game", "kozyr.game.tricks", "kozyr.testing"),
    *("kozyr_client", "kozyr_client.shootout"),
    *("kozyr_variants.durak", "kozyr_variants.poker"),
)
# Programs are handed these, and never make one.
NOT_CONSTRUCTED = {
    *("Game", "Step", "Chance", "Sight", "SceneView", "ZoneView", "EventView", "Event"),
    *("Audience", "Report", "PrivateServer", "Bracket", "Heat"),
}


def current(*, inherited):
    """Without `inherited`, a member is listed only under the first public class that has it."""
    return [*_python(inherited), *_reasons(), *_flags(), *_rules(), *_scenario_keys()]


def pinned():
    return PINNED.read_text().splitlines()


def broken(promised, offered):
    """The promised lines that a program could no longer rely on."""
    calls = dict(_split(line) for line in offered)
    return [
        line
        for line in promised
        for name, old in [_split(line)]
        if name not in calls or not _takes_the_same_calls(old, calls[name])
    ]


def _split(line):
    name, _, parameters = line.partition("(")
    return name, parameters.removesuffix(")").split(", ") if parameters[:-1] else []


def _takes_the_same_calls(old, new):
    """A parameter is `name`, with `=` after it if optional and `.` before it if keyword-only."""
    old_order, new_order = ([p.rstrip("=") for p in ps if p[0] not in ".*"] for ps in (old, new))
    old_needs, new_needs = ({p.strip(".") for p in ps if p[-1] != "="} for ps in (old, new))
    return (
        new_order[: len(old_order)] == old_order
        and {p.strip(".=") for p in old} <= {p.strip(".=") for p in new}
        and new_needs <= old_needs
    )


def _python(inherited):
    exported = {
        f"{module.__name__}.{name}": getattr(module, name)
        for module in map(import_module, MODULES)
        for name in module.__all__
    }
    classes = [thing for thing in exported.values() if inspect.isclass(thing)]
    for path, thing in exported.items():
        yield path + (_constructor(thing) if inspect.isclass(thing) else _parameters(thing))
        if inspect.isclass(thing):
            parents = [] if inherited else [c for c in thing.__mro__[1:] if c in classes]
            for name in sorted(_members(thing).difference(*map(_members, parents))):
                yield f"{path}.{name}{_parameters(getattr(thing, name, None))}"


def _members(kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("kozyr")]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    return {name for name in names if not name.startswith("_")}


def _constructor(kind):
    if kind.__name__ in NOT_CONSTRUCTED or issubclass(kind, Enum):
        return ""
    # A field added to a base moves those of its subclasses, so these are made by keyword.
    by_keyword = issubclass(kind, Options) or kind.__name__.endswith("State")
    try:
        return _signature(kind, by_keyword)
    except ValueError:  # an exception that takes what Exception does
        return ""


def _parameters(thing):
    thing = getattr(thing, "_plan", thing)  # a client's call
    function = inspect.unwrap(getattr(thing, "__func__", thing))
    ours = inspect.isfunction(function) and function.__module__.startswith("kozyr")
    return _signature(thing) if ours else ""


def _signature(thing, by_keyword=False):
    parameters = [p for p in inspect.signature(thing).parameters.values() if p.name != "self"]
    return f"({', '.join(_parameter(parameter, by_keyword) for parameter in parameters)})"


def _parameter(parameter, by_keyword):
    if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
        return "*=" if parameter.kind is parameter.VAR_POSITIONAL else "**="
    keyword = by_keyword or parameter.kind is parameter.KEYWORD_ONLY
    return "." * keyword + parameter.name + "=" * (parameter.default is not parameter.empty)


def _reasons():
    return [f"reason {reason.name} {reason.status}" for reason in Reason]


def _flags(command=None, path="kozyr"):
    command = command or typer.main.get_command(app)
    yield f"command {path}"
    for parameter in command.params:
        if parameter.param_type_name == "option":
            names = [*parameter.opts, *parameter.secondary_opts, parameter.envvar]
            yield from (f"flag {path} {name}" for name in names if name)
    for name in command.list_commands(None) if hasattr(command, "list_commands") else ():
        yield from _flags(command.get_command(None, name), f"{path} {name}")


def _rules():
    catalogue = load_catalogue()
    variants = [("variant", each.variant) for each in catalogue.listings.values()]
    house_rules = [("rule", each.rule) for each in catalogue.rule_listings.values()]
    for kind, rules in variants + house_rules:
        id = rules.id
        yield f"{kind} {id} {rules.version}"
        for name, schema in options_schema(rules.options)["properties"].items():
            yield f"option {id} {name} {json.dumps(schema['default'])}"
            yield from (f"choice {id} {name} {choice}" for choice in schema.get("enum", ()))
        for key in rules.labels.get("en", ()):
            if key.count(".") == 1 and not key.startswith("option."):
                yield f"word {id} {key}"


def _scenario_keys():
    schema = json.loads(SCENARIO_SCHEMA.read_text())
    for name, part in {"": schema, **schema.get("$defs", {})}.items():
        yield from (f"scenario {name}.{key}" for key in part.get("properties", ()))
