"""A plugin package in a folder, found by its entry point as if pip had put it there."""

import shutil
from textwrap import dedent


def install(site, name, source=None):
    """`site` goes on PYTHONPATH. Without `source`, the module is expected elsewhere on it."""
    module = name.replace("-", "_")
    info = site / f"{module}-1.0.dist-info"
    info.mkdir(parents=True, exist_ok=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[kozyr.variants]\n{name} = {module}\n")
    if source is not None:
        (site / f"{module}.py").write_text(dedent(source), encoding="utf-8")
    # A cached module would outlive a change made within the same second.
    shutil.rmtree(site / "__pycache__", ignore_errors=True)


def uninstall(site, name):
    module = name.replace("-", "_")
    shutil.rmtree(site / f"{module}-1.0.dist-info")
    (site / f"{module}.py").unlink()


def house_rules(*variants):
    """A plugin's source. Each variant is Durak with an id, a version and a class body."""
    lines = ["from kozyr.game import *", "from kozyr_variants.durak import *", "VARIANTS = []"]
    for number, (id, version, body) in enumerate(variants):
        lines += [f"class Rules{number}(DurakRules):"]
        lines += [f"    {line}" for line in dedent(body or "pass").splitlines()]
        fields = f"id={id!r}, title='Mine', rules=Rules{number}, version={version}"
        lines += [f"VARIANTS.append(DURAK.derive({fields}))"]
    return "\n".join([*lines, "@hookimpl", "def register_variants(): return VARIANTS", ""])
