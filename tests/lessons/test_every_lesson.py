"""What holds for every lesson in the catalogue, on its defaults, its presets, and awkward data and settings."""

import json
import re
import zlib

import numpy as np
import pandas as pd
import pytest

from datasets import Table
from lessons.catalogue import LESSONS
from lessons.kit import Choice, Number, Several, Switch
from lessons.studio.filming import film_of, run_of
from lessons.studio.take import DATA_NAMES, Upload, resolve
from player import PerStep
from player.encoding import encode

OPENINGS = [(id, preset) for id, lesson in LESSONS.items() for preset in ["", *(p.id for p in lesson.presets)]]
WITH_DATA = [id for id, lesson in LESSONS.items() if lesson.data]


def table(rows=40, classes=2, scale=1.0, **columns):
    random = np.random.default_rng(0)
    labels = np.arange(rows) % classes
    frame = {
        "width": (random.normal(size=rows) + labels) * scale,
        "height": random.normal(size=rows) * scale,
        "weight": (random.normal(size=rows) - labels) * scale,
        "kind": pd.Categorical([f"kind {label}" for label in labels]),
    }
    return pd.DataFrame({name: column for name, column in (frame | columns).items() if column is not None})


AWKWARD = {
    "one row": table(1),
    "two rows": table(2),
    "five rows": table(5),
    "one class": table(classes=1),
    "one feature": table(height=None, weight=None),
    "two numbers": table(weight=None, kind=None),
    "twenty classes": table(100, 20),
    "a class of one": table(kind=pd.Categorical(["rare"] + ["a", "b", "b"] * 13)),
    "constant column": table(height=1.0),
    "duplicate columns": table(width=np.arange(40.0) % 7, height=np.arange(40.0) % 7),
    "equal rows": table(width=1.0, height=2.0, weight=3.0),
    "1e300": table(scale=1e300),
    "1e90": table(scale=1e90),
    "1e-90": table(scale=1e-90),
    "1e-300": table(scale=1e-300),
    "infinities": table(height=[np.inf, 1.5, -np.inf, 2.5] * 10),
    "gaps": table(height=np.nan, width=[np.nan, 1.5, 3.5, 2.5, 0.5] * 8),
    "only text": table(width=pd.Categorical(list("abcd") * 10), height=pd.Categorical(list("xyxxy") * 8), weight=None),
}


def per_step_parts(value):
    if isinstance(value, PerStep):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from per_step_parts(item)
    elif hasattr(value, "__dataclass_fields__"):
        yield from per_step_parts(list(vars(value).values()))


def sound_film(take):
    """The take's film, once it is seen to be whole and to say nothing broken."""
    film = film_of(take)
    assert 1 <= len(film.captions) <= 700
    assert all(caption.title and caption.sentence for caption in film.captions)
    for part in per_step_parts([film.main, film.side, film.more]):
        assert len(part.values if part.at is None else part.at) == len(film.captions)
        assert part.at is None or 0 <= min(part.at) <= max(part.at) < len(part.values)
    if film.scores:
        assert len(film.scores.train) == len(film.captions)
    packed = zlib.decompress(encode(film))
    header = json.loads(packed[4 : 4 + int.from_bytes(packed[:4], "little")])
    assert not re.findall(r"\\[a-zA-Z]+", "".join(header["math"])), "LaTeX that was not understood"
    words = json.dumps([header[place] for place in ("captions", "main", "side", "more", "about")], ensure_ascii=False)
    assert not re.findall(r".{,40}(?:\b(?:nan|inf|None)\b|np\.\w+\(|\{[a-z_]+\})", words)
    return film


@pytest.mark.parametrize(("id", "preset"), OPENINGS)
def test_it_opens_on_a_run(id, preset):
    take = resolve(LESSONS[id], {"preset": [preset]})
    assert (take.notices, take.problem) == ([], "")
    run_of(take)
    film = sound_film(take)
    assert len(film.captions) > 1
    assert film.side
    assert film.pseudocode
    assert all(line < len(film.pseudocode) for caption in film.captions for line in caption.lines)
    for name, value in take.preset.settings.items() if take.preset else ():
        setting = take.declared[name]
        assert setting.parse(setting.texts(value)) == value


@pytest.mark.parametrize("id", LESSONS)
def test_it_has_presets_and_a_twin_that_runs(id):
    lesson = LESSONS[id]
    assert len(lesson.presets) >= 3
    take = resolve(lesson, {})
    twin = lesson.twin(take.named_data, take.settings, run_of(take))
    scope = {name: value for name, value in twin.arguments.items() if isinstance(value, np.ndarray)}
    exec(twin.code().replace("from fitscope.", "from "), scope)
    np.testing.assert_array_equal(scope["ours"], twin.ours(**twin.arguments))
    assert np.shape(scope.get("theirs", scope["ours"])) == np.shape(scope["ours"])


@pytest.mark.parametrize("id", WITH_DATA)
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data_ends_in_a_picture_or_a_sentence(id, name):
    upload = Upload(Table(AWKWARD[name], "awkward.csv"), b"")
    for query in {}, {"all_features": ["true"], "scaling": ["none"], "test_size": ["0"]}:
        sound_film(resolve(LESSONS[id], query, upload))


def extremes(setting):
    if isinstance(setting, Number):
        # The top of a count of rounds or members would only make the test slow.
        slow = setting.name in ("max_iter", "n_estimators")
        return [setting.stops[0], setting.default if slow else setting.stops[-1]]
    if isinstance(setting, Switch):
        return [False, True]
    if isinstance(setting, Several):
        return [(), tuple(setting.options)[: setting.most]]
    return list(setting.options) if isinstance(setting, Choice) else [setting.default]


@pytest.mark.parametrize("id", LESSONS)
@pytest.mark.parametrize("seed", range(12))
def test_extreme_settings_end_in_a_picture_or_a_sentence(id, seed):
    random, lesson = np.random.default_rng(seed), LESSONS[id]
    upload = Upload(Table(list(AWKWARD.values())[random.integers(len(AWKWARD))], "a.csv"), b"") if seed % 2 else None
    query = {"n_samples": ["30"]}
    for _round in range(2):  # The second reaches settings that depend on others.
        for name, setting in resolve(lesson, query, upload).declared.items():
            if name not in (*DATA_NAMES, *query) or (name == "dataset" and not upload):
                options = [option for option in extremes(setting) if option != "digits"]
                query[name] = setting.texts(options[random.integers(len(options))])
    print(query)
    sound_film(resolve(lesson, query, upload))
