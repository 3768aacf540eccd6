import re
from dataclasses import is_dataclass, replace
from string import Formatter

import numpy as np
import polib
import pytest

from datasets import Message
from lessons.catalogue import LESSONS
from lessons.studio.filming import film_of
from lessons.studio.take import resolve
from locales import say, speaking
from player import Labels, PerStep
from scripts.messages import CHINESE, builtins, messages

ENTRIES = polib.pofile(str(CHINESE))
OPENINGS = [(id, preset) for id, lesson in LESSONS.items() for preset in ["", *(p.id for p in lesson.presets)]]


def placeholders(text):
    return {(name, spec) for _text, name, spec, _conversion in Formatter().parse(text) if name is not None}


def test_every_sentence_is_translated_and_none_is_left_over():
    """`python -m scripts.messages` adds what is new to zh.po, and drops what is gone."""
    assert {entry.msgid for entry in ENTRIES if entry.msgstr} ^ set(messages()) == set()


def test_placeholders_match():
    assert [entry.msgid for entry in ENTRIES if placeholders(entry.msgid) != placeholders(entry.msgstr)] == []


def test_a_message_is_translated_but_not_the_users_words_in_it():
    with speaking("zh"):
        said = say(
            Message("{reason} {offer}", reason=Message("“{name}” is empty.", name="Play {x}"), offer=Message("Play"))
        )
    assert "Play {x}" in said
    assert "播放" in said
    assert "empty" not in said


def names_in(builtin):
    """The names of a table's columns, and those of each column's categories."""
    frame = builtin.load().frame
    return [list(frame), *(list(frame[name].cat.categories) for name in frame.select_dtypes("category"))]


def test_names_within_a_built_in_table_stay_apart():
    groups = [names for builtin in builtins() for names in names_in(builtin)]
    with speaking("zh"):
        assert [names for names in groups if len(set(map(say, names))) < len(names)] == []


def test_pseudocode_keeps_its_indentation():
    assert [entry.msgid for entry in ENTRIES if indentation(entry.msgid) != indentation(entry.msgstr)] == []


def indentation(text):
    return len(text) - len(text.lstrip(" "))


def numbers_in(part):
    """A film without its words: a text becomes the figures in it, sorted, as the languages order them differently."""
    if isinstance(part, Labels) and not isinstance(part.text, str | PerStep):
        # A tree's box gives its second line to the counts only if the question fits on the first.
        return numbers_in(vars(part) | {"text": [text for text in part.text if "\n" not in text]})
    if isinstance(part, str):
        return sorted(re.findall(r"(?<![A-Za-z\d.])\d+(?:\.\d+)?", part))  # not the digits of a name such as od280
    if is_dataclass(part):
        return numbers_in(vars(part))
    if isinstance(part, dict):
        return {key: numbers_in(value) for key, value in part.items()}
    if isinstance(part, np.ndarray) and part.dtype.kind in "biuf":
        return part.shape, part.tobytes()
    if isinstance(part, list | tuple | np.ndarray):
        return [numbers_in(item) for item in part]
    return repr(part)


def must_not_refit(*_arguments):
    raise AssertionError("The switch of language recorded the run again.")


@pytest.mark.parametrize(("id", "preset"), OPENINGS)
def test_switching_language_refits_nothing_and_shows_the_same_numbers(id, preset):
    query = {"preset": [preset]}
    english = film_of(resolve(LESSONS[id], query))
    with speaking("zh"):
        chinese = film_of(resolve(replace(LESSONS[id], record=must_not_refit), query))
    assert all(re.search("[一-鿿]", caption.sentence) for caption in chinese.captions)
    assert numbers_in(chinese) == numbers_in(english)
