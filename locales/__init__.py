"""Every word that a user reads goes through `say`, as a whole sentence with named placeholders."""

import gettext
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from io import BytesIO
from pathlib import Path

LANGUAGES = {"en": "English", "zh": "简体中文"}
language: ContextVar[str] = ContextVar("language", default="en")


def say(text: str, /, **values: object) -> str:
    """The text in the current language, with its placeholders filled in. Never pass it a user's own words.

    Takes a literal, a string marked with `later`, or a `datasets.Message`, which brings its own values.
    """
    template = getattr(text, "template", text)
    values = values or {
        name: say(value) if hasattr(value, "template") else value for name, value in getattr(text, "values", {}).items()
    }
    translated = _catalogue(language.get()).gettext(template) if template else ""
    return translated.format(**values) if values else translated


def later(text: str) -> str:
    """Marks a constant for translation. Whoever shows it passes it to `say`."""
    return text


@contextmanager
def speaking(code: str) -> Iterator[None]:
    token = language.set(code)
    try:
        yield
    finally:
        language.reset(token)


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    import polib

    return gettext.GNUTranslations(BytesIO(polib.pofile(str(Path(__file__).with_name(f"{code}.po"))).to_binary()))
