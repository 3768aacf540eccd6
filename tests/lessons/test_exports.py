import contextlib
import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.datasets import load_iris

from datasets import Table
from lessons.catalogue import LESSONS
from lessons.kit import curve_chart, num
from lessons.studio import exports
from lessons.studio.filming import film_of, unwatched
from lessons.studio.sweep import sweep_film, swept, values_of
from lessons.studio.take import Upload, resolve
from player import Caption, Film, Formula, Scores
from player.picture import png, thumbnail

ROOT = Path(__file__).parents[2]
NAMES = ['</script>"""\'\nraise SystemExit #', "=1+1 $x$ \\", "@kind\r\nraise SystemExit"]
CLASSES = ["-cmd", '"b"\nraise SystemExit']
# Runs each file in a scope of its own, where only the name `fitscope` leads to the project.
RUNNER = """
import json, runpy, sys
import numpy as np
scopes = {path: runpy.run_path(path) for path in sys.argv[2:]}
found = {path: {n: np.asarray(s[n]).tolist() for n in ("ours", "theirs") if n in s} for path, s in scopes.items()}
open(sys.argv[1], "w").write(json.dumps(found))
"""


def hostile_take():
    random, labels = np.random.default_rng(0), np.arange(30) % 2
    columns = [random.normal(size=30) + labels, random.normal(size=30), pd.Categorical.from_codes(labels, CLASSES)]
    upload = Upload(Table(pd.DataFrame(dict(zip(NAMES, columns, strict=True))), "a.csv"), b"")
    return resolve(LESSONS["logistic-regression"], {"target": NAMES[2:], "features": NAMES[:2]}, upload)


def take_of(id):
    return hostile_take() if id == "hostile" else resolve(LESSONS[id], {})


def rows_of(content):
    """Quoted cells are text, and the others numbers."""
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), quoting=csv.QUOTE_NONNUMERIC))


def columns_of(content):
    header, *rows = rows_of(content)
    return {name: [row[index] for row in rows] for index, name in enumerate(header)}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """What each lesson's script and notebook compute, in a fresh Python."""
    folder = tmp_path_factory.mktemp("exports")
    (folder / "fitscope").mkdir()
    (folder / "fitscope" / "__init__.py").write_text(f"__path__ = [{str(ROOT)!r}]")
    for id in [*LESSONS, "hostile"]:
        take = take_of(id)
        (folder / f"{id}.script").write_bytes(exports.script(take))
        book = nbformat.reads(exports.notebook(take).decode(), 4)
        nbformat.validate(book)
        cells = [cell.source for cell in book.cells if cell.cell_type == "code"]
        (folder / f"{id}.notebook").write_text("\n".join(cells), "utf-8")
    command = [sys.executable, "-c", RUNNER, "results", *(path.name for path in folder.glob("*.*"))]
    environment = os.environ | {"PYTHONPATH": "", "PYTHONUTF8": "1"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return json.loads((folder / "results").read_text())


@pytest.mark.parametrize("id", [*LESSONS, "hostile"])
def test_the_script_and_the_notebook_repeat_the_run(id, results):
    twin = exports.twin_of(take_of(id))
    functions = {"ours": twin.ours} | ({"theirs": twin.theirs} if twin.theirs else {})
    expected = {name: np.asarray(function(**twin.arguments)) for name, function in functions.items()}
    for kind in "script", "notebook":
        found = results[f"{id}.{kind}"]
        assert found.keys() == expected.keys()
        for name, values in expected.items():
            assert np.ravel(found[name]).tolist() == pytest.approx(values.ravel().tolist(), rel=1e-7, abs=1e-9)


def test_the_script_ends_where_the_film_ends_and_scikit_learn_agrees(results):
    take, found = take_of("logistic-regression"), results["logistic-regression.script"]
    ours, theirs = (np.argmax(found[name], axis=1) for name in ("ours", "theirs"))
    assert np.mean(ours == take.data.y_train) == film_of(take).scores.train[-1]
    assert np.mean(ours == theirs) > 0.98


def test_the_script_prints_the_agreement():
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(exports.script(take_of("k-means")).decode().replace("from fitscope.", "from "), {})
    assert "Share that is the same: 1.0\n" in printed.getvalue()


@pytest.mark.parametrize("id", LESSONS)
def test_every_lesson_can_be_drawn_and_tabled(id):
    for preset in "", LESSONS[id].presets[-1].id:
        film = film_of(resolve(LESSONS[id], {"preset": [preset]}))
        steps = len(film.captions)
        assert columns_of(exports.steps_csv(film))["step"] == list(range(steps))
        for picture in png(film, steps // 2), thumbnail(film, -1, "dark"):
            assert len(Image.open(io.BytesIO(picture)).getcolors(2**24)) > 2


def test_the_data_is_the_lesson_s_rows_with_their_names():
    take = resolve(LESSONS["logistic-regression"], {"dataset": ["iris"], "all_features": ["true"]})
    _, *rows = rows_of(exports.data_csv(take.named_data))
    iris = load_iris()
    assert [row[0] for row in rows] == list(range(1, 151))
    assert [sorted(row[1:5]) for row in rows] == np.sort(iris.data).tolist()
    assert [row[5] for row in rows] == iris.target_names[iris.target].tolist()
    assert [index for index, row in enumerate(rows) if row[6] == "test"] == sorted(take.data.test)


def test_names_stay_text_in_the_tables():
    take = hostile_take()
    header, *rows = rows_of(exports.data_csv(take.named_data))
    assert header == ["row", NAMES[0], f"'{NAMES[1]}", f"'{NAMES[2]}", "part"]
    assert {row[3] for row in rows} == {"'-cmd", CLASSES[1]}
    named = Film([Caption(NAMES[1], NAMES[2], [Formula("@name@", name=CLASSES[0])])], [])
    assert rows_of(exports.steps_csv(named))[1] == [0, f"'{NAMES[1]}", "'-cmd", f"'{NAMES[2]}", "'-cmd"]


@pytest.mark.parametrize(
    ("shown", "cells"),
    [
        (num(-0.25), [-0.25]),
        (num(-1.5e-7), [-1.5e-7]),
        (num(2e30), [2e30]),
        ("(−3)", [-3]),
        ("93.3%", [0.933]),
        ("(1, −2.5, …)", [1, -2.5]),
        (np.int64(7), [7]),
        (num(np.nan), [""]),
        ("0.26, 0", [0.26, 0]),
        ("gain = 0.5 − 0.2 = 0.3", ["gain = 0.5 − 0.2 = 0.3", 0.3]),
        ("a = 1, b = 2", ["a = 1, b = 2"]),
        ("007", ["007"]),
        ("(red, 2)", ["(red, 2)"]),
    ],
)
def test_numbers_as_shown_become_real_numbers(shown, cells):
    film = Film([Caption("Title", "Words.", [Formula("x = @x@", x=shown)])], [])
    assert rows_of(exports.steps_csv(film))[1][2:-2] == cells


def test_each_quantity_has_a_column_of_its_own():
    captions = [
        Caption("One", "Words.", [Formula("a = @value@", value=1), Formula("b = @value@", value=2)]),
        Caption("Two", "Words.", [Formula("b = @value@", value=3), Formula("b = @value@", value=4)]),
    ]
    chart = curve_chart("Loss", ("update", [0, 10]), "J", {"J": [1 / 3, 1 / 7]})
    film = Film(captions, [chart], scores=Scores("accuracy", np.array([np.nan, 2 / 3]), np.array([0.5, 0.25])))
    assert columns_of(exports.steps_csv(film)) == {
        "step": [0, 1],
        "title": ["One", "Two"],
        "accuracy (training)": ["", 2 / 3],
        "accuracy (test)": [0.5, 0.25],
        "Loss: update": [0, 10],
        "Loss: J": [1 / 3, 1 / 7],
        "value": [1, ""],
        "value (2)": [2, 3],
        "value (3)": ["", 4],
        "sentence": ["Words.", "Words."],
        "formulas": ["a = 1; b = 2", "b = 3; b = 4"],
    }


def test_a_sweep_s_table_has_the_setting_s_values_and_not_their_positions():
    take = resolve(LESSONS["k-means"], {"sweep": ["n_clusters"], "n_samples": ["30"]})
    columns = columns_of(exports.steps_csv(sweep_film(take, swept(take), None, unwatched)))
    assert [cells for name, cells in columns.items() if name.endswith("Clusters")] == [values_of(take, swept(take))]
