"""The download buttons, clicked in the running app."""

from io import BytesIO

import pytest
from PIL import Image

from lessons.catalogue import LESSONS
from lessons.studio import exports
from lessons.studio.filming import film_of
from lessons.studio.take import resolve
from player.picture import png


def open_fold(viewer):
    viewer.page.locator(".st-key-export summary").click()
    viewer.page.get_by_text("The HTML file holds the plotted rows").wait_for()


def download(viewer, label):
    with viewer.page.expect_download() as started:
        viewer.page.get_by_role("button", name=label).click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def test_each_button_gives_its_file_for_this_run_step_and_theme(visit):
    viewer = visit("k-means?n_clusters=4&step=3", color_scheme="dark")
    take = resolve(LESSONS["k-means"], {"n_clusters": ["4"]})
    film = film_of(take)
    open_fold(viewer)
    assert download(viewer, "This step") == ("k-means-step-3.png", png(film, 3, "dark"))
    assert download(viewer, "Every step") == ("k-means-steps.csv", exports.steps_csv(film))
    assert download(viewer, "Data (CSV)") == ("k-means-data.csv", exports.data_csv(take.named_data))
    assert download(viewer, "Python script") == ("k_means_run.py", exports.script(take))
    assert download(viewer, "Notebook") == ("k-means.ipynb", exports.notebook(take))
    assert b"<title>k-means" in download(viewer, "Offline player")[1]
    assert Image.open(BytesIO(download(viewer, "Animation")[1])).n_frames == len(film.captions)


@pytest.mark.parametrize("path", ["k-means?sweep=n_clusters&step=1", "compare?a=k-means&b=k-means&step=1"])
def test_sweeps_and_comparisons_export_their_own_film(visit, path):
    viewer = visit(path)
    open_fold(viewer)
    assert Image.open(BytesIO(download(viewer, "Animation")[1])).n_frames == viewer.last + 1
    assert not viewer.page.get_by_role("button", name="Python script").count()
