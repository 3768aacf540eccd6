"""Links are stored data. Only add to released_links.json: if one fails, a link that somebody keeps has changed."""

import base64
import json
import zlib
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessons.catalogue import LESSONS
from lessons.kit.drawing import MAX_DRAWN, Drawing
from lessons.studio.comparison import comparison_film
from lessons.studio.filming import film_of, unwatched
from lessons.studio.rivals import takes_of
from lessons.studio.sweep import final_scores, sweep_film, swept
from lessons.studio.take import DRAWING, resolve

RELEASED = json.loads(Path(__file__).with_name("released_links.json").read_text(encoding="utf-8"))


def opened(link):
    """What identifies a link's run: every setting that it ends up with, and its last training and test scores."""
    parts = urlsplit(link)
    query = parse_qs(parts.query, keep_blank_values=True)
    takes = takes_of(query, None) if parts.path == "/compare" else {"": resolve(LESSONS[parts.path[1:]], query)}
    assert [notice for take in takes.values() for notice in take.notices] == []
    films = [
        sweep_film(take, swept(take), None, unwatched) if swept(take) else film_of(take) for take in takes.values()
    ]
    spelt = {
        f"{slot}{name}": ",".join(texts)
        for slot, take in takes.items()
        for name, texts in take.spelt(take.settings).items()
    }
    return spelt, [float(score) for film in films for score in final_scores(film)]


@pytest.mark.parametrize("link", RELEASED)
def test_a_released_link_opens_the_same_run(link):
    spelt, scores = opened(link)
    promised = {name: texts[0] for name, texts in parse_qs(RELEASED[link]["settings"], keep_blank_values=True).items()}
    assert {name: spelt.get(name) for name in promised} == promised
    assert scores == pytest.approx([float(score) for score in RELEASED[link]["scores"].split()], rel=1e-4, nan_ok=True)


@pytest.mark.parametrize("value", ["-1", "1e9", "nan", "", "abc", "2.5"])
def test_a_bad_value_gets_the_default_and_a_notice(value):
    take = resolve(LESSONS["k-means"], {"n_clusters": [value], "dataset": ["moons"]})
    assert (take.settings["n_clusters"], take.settings["dataset"]) == (3, "moons")
    assert ["n_clusters" in notice for notice in take.notices] == [True]


def packed(content):
    return "1." + base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip("=")


JSON = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=3), lambda part: st.lists(part, max_size=4)
)
TEXTS = st.one_of(
    st.text(max_size=12),
    st.text("0123456789.,;-e_ ", max_size=12),
    st.sampled_from(["inf", "nan", "1e400", "true", "upload", "drawn", "iris", "9" * 5000, "1e99,1e99;0,0", "99999"]),
    JSON.map(lambda value: packed(json.dumps(value).encode())),
)


@settings(max_examples=400)
@given(st.sampled_from(list(LESSONS)), st.data())
def test_no_link_breaks_a_lesson(id, data):
    names = st.sampled_from([*resolve(LESSONS[id], {}).declared, "drawing", "preset", "file", "sweep"])
    query = data.draw(st.dictionaries(names, st.lists(TEXTS, min_size=1, max_size=2), max_size=4))
    if "drawing" in query:
        query["dataset"] = ["drawn"]
    # A run may be long, but it has to start or end in a sentence.
    assert film_of(resolve(LESSONS[id], {"n_samples": ["20"]} | query)).captions


@settings(max_examples=100)
@given(
    st.dictionaries(
        st.sampled_from(["a", "b", "d", "a.C", "b.degree", "dataset", "target"]),
        st.lists(TEXTS | st.sampled_from(list(LESSONS)), min_size=1, max_size=1),
    )
)
def test_no_link_breaks_a_comparison(query):
    assert comparison_film(takes_of({"n_samples": ["20"]} | query, None), unwatched).captions


def test_a_drawing_travels_whole_up_to_its_limit():
    points = [(n * 0.37 % 11 - 5.5, n * 0.73 % 7 - 3.5, n % 3) for n in range(MAX_DRAWN + 1)]
    empty = Drawing()
    full = Drawing.checked(empty.names, empty.classes, empty.limits, points[:-1])
    assert DRAWING.parse(DRAWING.texts(full)) == full
    assert len(DRAWING.texts(full)[0]) < 7500
    for too_much in json.dumps([empty.names, empty.classes, empty.limits, points]).encode(), b" " * 10**8:
        with pytest.raises(ValueError):  # noqa: PT011 (the link's notice does not repeat the cause)
            DRAWING.parse([packed(too_much)])


@pytest.mark.parametrize("id", [id for id, lesson in LESSONS.items() if lesson.data])
@pytest.mark.parametrize("count", [0, 1, 2, 12])
def test_a_drawing_can_always_be_drawn_on(id, count):
    drawing = Drawing(points=tuple((n * 0.7 - 4, n * n % 5 - 2.0, n % 2) for n in range(count)))
    film = film_of(resolve(LESSONS[id], {"dataset": ["drawn"], "drawing": DRAWING.texts(drawing)}))
    sketches = [panel.sketch for panel in (*film.main, *film.side, *film.more) if getattr(panel, "sketch", None)]
    assert sketches
    assert all(len(sketch.x) == count for sketch in sketches)
