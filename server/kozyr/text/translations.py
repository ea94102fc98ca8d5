"""An operator's language, as a gettext PO file.

An entry's context is a label's key and its id is the English text. So one entry serves every
variant that has that label, and none that has reworded it.
"""

import re
from collections.abc import Mapping
from io import BytesIO, StringIO
from pathlib import Path

from babel import UnknownLocaleError, get_locale_identifier, parse_locale
from babel.messages import Catalog
from babel.messages.pofile import PoFileError, read_po, write_po

from kozyr.text.templates import SLOT, Template

_LINE = re.compile(r'(#.*|(msg[a-z_]+(\[[0-9]\])?[ \t]+)?"(\\.|[^"\\])*")?')

Translation = dict[tuple[str, str], str]
"""By key and English text."""


class TranslationError(Exception):
    """A language file that cannot be used. The message names the file and the cause."""


def read_translation(path: Path) -> tuple[str, Translation]:
    """A file's language, and its finished entries."""
    try:
        content = path.read_text("utf-8-sig")
        _check_lines(path, content)
        catalog = read_po(StringIO(content), abort_invalid=True)
    except OSError as error:
        raise TranslationError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise TranslationError(f"{path} is not UTF-8. Save it as UTF-8.") from None
    except (PoFileError, ValueError, LookupError) as error:
        raise TranslationError(f"{path} is not a PO file: {error}.") from None
    if catalog.locale is None:
        raise TranslationError(f'{path} needs a known language in its header, as "Language: de".')
    translation = {}
    for entry in catalog:
        if not entry.id or not entry.string or entry.fuzzy:
            continue
        where = f"{path}, line {entry.lineno}"
        if not (entry.context and isinstance(entry.id, str) and isinstance(entry.string, str)):
            raise TranslationError(f"{where}: an entry is one msgctxt, msgid and msgstr.")
        _check_slots(where, Template(entry.context, entry.id), entry.string)
        translation[entry.context, entry.id] = entry.string
    # Not `catalog.locale`, which adds subtags: zh_CN would become zh_Hans_CN.
    return language_tag(catalog.locale_identifier or ""), translation


def language_tag(code: str) -> str:
    """A language code in its usual spelling: `pt_br` becomes `pt-BR`."""
    try:
        return get_locale_identifier(parse_locale(code.replace("-", "_")), sep="-")
    except ValueError:
        raise _not_a_language(code) from None


def write_translation(language: str, entries: Translation) -> bytes:
    """A file to fill in, whose `entries` are empty until they are translated."""
    try:
        catalog = Catalog(language.replace("-", "_"), header_comment="", fuzzy=False)
    except (UnknownLocaleError, ValueError):
        catalog = Catalog()
    if catalog.locale is None:
        raise _not_a_language(language)
    catalog.project, catalog.version = "Kozyr", ""
    for (key, english), text in entries.items():
        catalog.add(english, text, context=key)
    written = BytesIO()
    write_po(written, catalog, width=100)
    return written.getvalue()


def translated(english: Mapping[str, str], translation: Translation) -> dict[str, str]:
    return {
        key: translation[key, text] for key, text in english.items() if (key, text) in translation
    }


def _not_a_language(code: str) -> TranslationError:
    return TranslationError(f"{code!r} is not a language code, such as de or pt-BR.")


def _check_lines(path: Path, content: str) -> None:
    """Babel cuts the ends off a text whose quotes are wrong, and says nothing."""
    for number, line in enumerate(content.split("\n"), 1):
        if not _LINE.fullmatch(line.strip()):
            shape = 'Write msgstr "text", with \\" for a quote inside it.'
            raise TranslationError(f"{path}, line {number}: this is not a PO file's line. {shape}")


def _check_slots(where: str, english: Template, text: str) -> None:
    if {"{", "}"} & set(SLOT.sub("", text)):
        raise TranslationError(f"{where}: a brace is out of place. Write a value as {{name}}.")
    known = english.names | {name for name, _, _ in english.conditions}
    if unknown := sorted(Template("", text).names - known):
        raise TranslationError(f"{where}: the English text has no {{{unknown[0]}}}.")
