"""The files of a new package."""

import json
import re
import sys
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from msgspec import Struct

from kozyr.errors import quoted
from kozyr.game import Variant
from kozyr.plugins import Catalogue, load_catalogue
from kozyr.testing.conformance.check import Plan, visibility_of
from kozyr.testing.conformance.house_rules import cases_alone, with_each_variant
from kozyr.testing.scaffold.base import Base

MAX_NAME_LENGTH = 60


class ScaffoldError(Exception):
    """A package that cannot be written. Nothing was changed."""


class Package(Struct, frozen=True):
    """What was written."""

    folder: Path
    demo: str  # the command that shows it at work


def write_variant(name: str, base_id: str | None, catalogue: Catalogue) -> Package:
    """A small game, or a variant derived from `base_id`, in a new folder named after its id."""
    id = _id_of(name, "variant")
    if id in catalogue.offered():
        raise ScaffoldError(f"{id} is installed already. To build on it, write --from {id}.")
    values = _names(id) | {"noun": "variant", "constant": "VARIANT", "demo": f"kozyr demo {id}"}
    values |= {"check": "check_variant", "games": "", "checks": "check_scenario, check_variant"}
    if base_id is None:
        return _write_package("game", values)
    variant = catalogue.newest(base_id)
    base = Base(catalogue, variant, variant.rules, taken={"VARIANT", "Variant", values["rules"]})
    return _write_package("derived", values | {"base": base.variant} | _building_on(base, base_id))


def write_rule(name: str, family_id: str, catalogue: Catalogue) -> Package:
    """A house rule that changes nothing yet, in a new folder named after its id."""
    id = _id_of(name, "house rule")
    if id in catalogue.house_rules() or id in catalogue.offered():
        raise ScaffoldError(f"{id} is installed already. Choose another name.")
    variant, family = _family(family_id, catalogue)
    values = _names(id) | {"noun": "house rule", "constant": "RULE", "variant": variant.id}
    values |= {"check": "check_house_rule", "checks": "check_house_rule, check_scenario"}
    values |= {"demo": f"kozyr demo {variant.id} --rule {id}", "games": "games=10, "}
    base = Base(catalogue, variant, family, taken={"RULE", "HouseRule", values["rules"]})
    return _write_package("rule", values | _building_on(base, family_id))


def _family(id: str, catalogue: Catalogue) -> tuple[Variant, type]:
    """A variant and its rules. A family that is no variant goes by its class: `PokerRules`."""
    if id not in catalogue.offered():
        members = [
            (variant, kind)
            for variant in catalogue.offered().values()
            for kind in variant.rules.__mro__[1:]
            if kind.__name__ == _class_name(id) and _is_exported(kind)
        ]
        if members:  # the plainest of them
            return min(
                members, key=lambda member: (len(member[0].rules.__mro__), len(member[0].id))
            )
    variant = catalogue.newest(id)
    return variant, variant.rules


def _is_exported(kind: type) -> bool:
    package = sys.modules.get(kind.__module__.rpartition(".")[0] or kind.__module__)
    return getattr(package, kind.__name__, None) is kind


def _class_name(id: str) -> str:
    words = id.split("-") if id[:1].isalpha() else ["game", *id.split("-")]
    return "".join(map(str.capitalize, words)) + "Rules"


def _names(id: str) -> dict[str, str]:
    if find_spec(module := f"kozyr_{id.replace('-', '_')}"):
        raise ScaffoldError(f"The module {module} exists already. Choose another name.")
    title = id.replace("-", " ").capitalize()
    values = {"id": id, "title": title, "module": module, "rules": _class_name(id)}
    return values | {"overridable": ""}


def _building_on(base: Base, base_id: str) -> dict[str, str]:
    return {
        "base_id": base_id,
        "base_rules": base.rules,
        "imports": base.imports,  # after the expressions that need them
        "overridable": f"\n{base.overridable}\n",
    }


def _write_package(kind: str, values: dict[str, str]) -> Package:
    folder = Path(values["id"])
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise ScaffoldError(f"./{folder} already exists. Choose another name, or move it.")
    # Made aside and then copied, so that a failure leaves nothing behind.
    with TemporaryDirectory() as draft:
        _write_files(Path(draft), kind, values)
        for part in Path(draft).rglob("*"):
            if part.is_file() and part.suffix != ".pyc":
                file = folder / part.relative_to(draft)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(part.read_bytes())
    return Package(folder, values["demo"])


def _write_files(folder: Path, kind: str, values: dict[str, str]) -> None:
    id, module = values["id"], values["module"]
    source, tests = folder / f"{module}.py", folder / "tests"
    (tests / "scenarios").mkdir(parents=True)
    _fill(f"{kind}.py", source, values)
    _fill("pyproject.toml", folder / "pyproject.toml", values)
    _fill("README.md", folder / "README.md", values)
    _fill("test.py", tests / f"test_{id.replace('-', '_')}.py", values)

    catalogue, plan = load_catalogue([source]), Plan()
    if kind == "rule":
        variant = catalogue.newest(values["variant"], [id])
        tables = with_each_variant(variant.house_rules, catalogue.offered().values())
    else:
        tables = [variant := catalogue.newest(id)]
    first = next(plan.cases(variant))
    values |= {"seats": str(first.seats), "options": json.dumps(first.options)}
    _fill(f"{kind}.json", tests / "scenarios" / "first.json", values)
    visibility = visibility_of(cases_alone(tables, plan))
    (tests / "visibility.txt").write_text(visibility, encoding="utf-8")


def _id_of(name: str, noun: str) -> str:
    id = "-".join(name.lower().replace("_", " ").replace("-", " ").split())
    if not re.fullmatch(rf"[a-z0-9-]{{1,{MAX_NAME_LENGTH}}}", id):
        raise ScaffoldError(
            f"{quoted(name)} cannot be a {noun}'s id. Use up to {MAX_NAME_LENGTH} Latin letters, "
            "digits and hyphens, as in my-durak."
        )
    return id


def _fill(template: str, file: Path, values: dict[str, str]) -> None:
    text = (files(__package__) / "templates" / f"{template}.template").read_text(encoding="utf-8")
    file.write_text(Template(text).substitute(values).rstrip() + "\n", encoding="utf-8")
