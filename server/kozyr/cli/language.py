"""`kozyr language`: a file in which to translate the server."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kozyr.cli.common import PluginFiles, fail, new_command
from kozyr.cli.variants import catalogue_with
from kozyr.text import Languages, TranslationError
from kozyr.text.translations import Translation, language_tag, write_translation

app = new_command()


@app.command()
def language(
    code: Annotated[str, typer.Argument(metavar="CODE", help="The language, such as de or pt-BR.")],
    earlier: Annotated[
        list[Path] | None,
        typer.Option("--from", metavar="FILE", help="Keep the translations in this file."),
    ] = None,
    plugin: PluginFiles = None,
) -> None:
    """Print every text as a PO file, to translate for `kozyr serve --translation`."""
    catalogue = catalogue_with(plugin or ())
    sources = [None, *catalogue.offered().values(), *catalogue.house_rules().values()]
    entries: Translation = {}
    try:
        languages = Languages(earlier or ())
        for source in sources:
            own = languages.own_labels(language_tag(code), source)
            for key, english in languages.own_labels("en", source).items():
                entries[key, english] = entries.get((key, english)) or own.get(key, "")
        written = write_translation(code, entries)
    except TranslationError as error:
        fail(str(error))
    sys.stdout.buffer.write(written)
    done = sum(map(bool, entries.values()))
    print(f"{done} of {len(entries)} texts are translated.", file=sys.stderr)
