"""Keeps the option tables in a page of the docs true.

An option table is a Markdown table with the columns `Option` and `Default`. A row names one option
in backticks, and gives its default in backticks as JSON (`36`, `null`, `"all"`; a bare word may
stand for a string). Somewhere in the row stand all of the option's choices, in backticks, and its
bounds. A page may have several tables. Each speaks for every variant that has the option, unless:

- it has a column `Variants`, which lists ids in backticks or says "all"; or
- the row's default lists exceptions: "`36`; `52` in `some-id`, `other-id`".
"""

import json
import re
from pathlib import Path

from kozyr.game.options import options_schema

_CODE = re.compile(r"`([^`]+)`")


def assert_option_table(page_path, variants):
    """Every option of every variant is in the page with its default, and no other option is."""
    rows = list(table_rows(page_path, "Option", "Default"))
    schemas = {variant.id: options_schema(variant.options)["properties"] for variant in variants}

    for row in rows:
        name = _option(row)
        holders = [id for id in schemas if name in schemas[id]]
        assert holders, f"{page_path} lists {name}, which no variant has"
        if "Variants" in row:
            for id in schemas:
                assert id in holders or not _covers(row, id), f"{id} has no option {name}"

    for id, options in schemas.items():
        for name, schema in options.items():
            found = [row for row in rows if _option(row) == name and _covers(row, id)]
            assert len(found) == 1, f"{page_path} has {len(found)} rows for {name} of {id}"
            _check_row(found[0], schema, id)


def table_rows(page_path, *columns):
    """The rows, as dicts by heading, of every table in a page that has these columns."""
    for table in re.findall(r"(?:^\|.*\n?)+", Path(page_path).read_text("utf-8"), re.MULTILINE):
        headings, _, *rows = (_cells(line) for line in table.splitlines())
        if set(columns) <= set(headings):
            yield from (dict(zip(headings, row, strict=True)) for row in rows)


def _check_row(row, schema, id):
    name, text = _option(row), " ".join(row.values())
    stated, default = _default(row, id), schema["default"]
    # As JSON, since in Python 1 == True.
    assert json.dumps(stated, sort_keys=True) == json.dumps(default, sort_keys=True), (
        f"{name} of {id} defaults to {default!r}, and the page says {stated!r}"
    )
    quoted = [_value(code) for code in _CODE.findall(text)]
    for branch in schema.get("anyOf", [schema]):
        for choice in branch.get("enum", ()):
            assert choice in quoted, f"the row for {name} does not offer `{choice}`"
        for bound in ("minimum", "maximum"):
            if branch.get(bound):
                stands = re.search(rf"(?<!\d){branch[bound]}(?!\d)", text.replace(",", ""))
                assert stands, f"the row for {name} does not give its {bound}, {branch[bound]}"


def _default(row, id):
    usual, *exceptions = (_CODE.findall(part) for part in row["Default"].split(";"))
    assert usual, f"the default of {_option(row)} is not in backticks"
    return _value(next((codes for codes in exceptions if id in codes[1:]), usual)[0])


def _option(row):
    return row["Option"].strip("`")


def _covers(row, id):
    listed = row.get("Variants", "all")
    return listed.lower() == "all" or id in _CODE.findall(listed)


def _cells(line):
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip())[1:-1]]


def _value(code):
    try:
        return json.loads(code)
    except ValueError:
        return code
