"""The files of a new package."""

import json
import re
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from kozyr.errors import quoted
from kozyr.plugins import Catalogue, load_catalogue
from kozyr.testing.conformance.cases import cases
from kozyr.testing.conformance.check import SEED, visibility_of
from kozyr.testing.scaffold.base import Base

MAX_NAME_LENGTH = 60


class ScaffoldError(Exception):
    """A package that cannot be written. Nothing was changed."""


def write_package(name: str, base_id: str | None, catalogue: Catalogue) -> Path:
    """A new folder in the current one, named after the variant's id."""
    id = _id_of(name, catalogue)
    folder = Path(id)
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise ScaffoldError(f"./{folder} already exists. Choose another name, or move it.")

    words = id.split("-")
    module = f"kozyr_{'_'.join(words)}"
    rules = "".join(map(str.capitalize, words if id[0].isalpha() else ["game", *words])) + "Rules"
    values = {"id": id, "title": " ".join(words).capitalize(), "module": module, "rules": rules}
    values |= {"dependencies": '["kozyr"]', "overridable": ""}
    if base_id is not None:
        base = Base(catalogue, base_id, taken={"VARIANT", "Variant", rules})
        values |= {
            "imports": base.imports,
            "base": base.variant,
            "base_id": base_id,
            "base_rules": base.rules,
            "dependencies": json.dumps(list(dict.fromkeys(["kozyr", base.package]))),
            "overridable": f"\n## Rules to override\n\n{base.overridable}\n",
        }

    # Made aside and then copied, so that a failure leaves nothing behind.
    with TemporaryDirectory() as draft:
        _write_files(Path(draft), "game" if base_id is None else "house_rule", values)
        for part in Path(draft).rglob("*"):
            if part.is_file() and part.suffix != ".pyc":
                file = folder / part.relative_to(draft)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(part.read_bytes())
    return folder


def _write_files(folder: Path, kind: str, values: dict[str, str]) -> None:
    id, module = values["id"], values["module"]
    source, tests = folder / f"{module}.py", folder / "tests"
    (tests / "scenarios").mkdir(parents=True)
    _fill(f"{kind}.py", source, values)
    _fill("pyproject.toml", folder / "pyproject.toml", values)
    _fill("README.md", folder / "README.md", values)
    _fill("test.py", tests / f"test_{id.replace('-', '_')}.py", values)

    variant = load_catalogue([source]).newest(id)
    first = next(cases(variant, SEED))
    values |= {"seats": str(first.seats), "options": json.dumps(first.options)}
    _fill(f"{kind}.json", tests / "scenarios" / "first.json", values)
    (tests / "visibility.txt").write_text(visibility_of(variant), encoding="utf-8")


def _id_of(name: str, catalogue: Catalogue) -> str:
    id = "-".join(name.lower().replace("_", " ").replace("-", " ").split())
    if not re.fullmatch(rf"[a-z0-9-]{{1,{MAX_NAME_LENGTH}}}", id):
        raise ScaffoldError(
            f"{quoted(name)} cannot be a variant's id. Use up to {MAX_NAME_LENGTH} Latin letters, "
            "digits and hyphens, as in my-durak."
        )
    if id in catalogue.offered():
        raise ScaffoldError(f"{id} is installed already. To build on it, write --from {id}.")
    if find_spec(module := f"kozyr_{id.replace('-', '_')}"):
        raise ScaffoldError(f"The module {module} exists already. Choose another name.")
    return id


def _fill(template: str, file: Path, values: dict[str, str]) -> None:
    text = (files(__package__) / "templates" / f"{template}.template").read_text(encoding="utf-8")
    file.write_text(Template(text).substitute(values).rstrip() + "\n", encoding="utf-8")
