"""The example plugins, loaded from their files."""

from pathlib import Path

from kozyr.plugins import load_catalogue

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "variants" / "examples"
FILES = {file.parent.name: file for file in sorted(EXAMPLES.glob("*/kozyr_*.py"))}
CATALOGUE = load_catalogue(FILES.values())
CRAZY_EIGHTS = CATALOGUE.newest("crazy-eights")
DIAMOND_DURAK = CATALOGUE.newest("diamond-durak")
