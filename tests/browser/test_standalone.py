"""The exported page, opened from a file with the network off."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageFilter

from lessons.catalogue import LESSONS
from lessons.studio.filming import film_of
from lessons.studio.take import resolve
from player import Axis, Caption, Film, Formula, Labels, Plot, Table
from player.picture import png
from player.picture.screen import STAGE
from player.standalone import standalone

NAME = "=</title></script><script>window.ran = 1</script><img src=x onerror='window.ran = 1'>\"$film\n"


@pytest.fixture
def offline(browser, tmp_path):
    context = browser.new_context(offline=True, reduced_motion="reduce", viewport={"width": 1366, "height": 768})
    page, faults = context.new_page(), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("request", lambda request: request.url.startswith("http") and faults.append(request.url))

    def show(film, title="Run", theme="light"):
        (path := tmp_path / "run.html").write_bytes(standalone(film, title))
        page.emulate_media(color_scheme=theme)
        page.goto(path.as_uri())
        page.wait_for_selector("[data-film]")
        return page

    yield show
    context.close()
    assert faults == []


def test_it_plays_to_the_end_and_offers_nothing_that_needs_a_server(offline):
    film = film_of(resolve(LESSONS["logistic-regression"], {"max_iter": ["10"]}))
    page = offline(film)
    page.get_by_label("Speed").select_option("4")
    page.get_by_role("button", name="Play").click()
    page.wait_for_selector(f"[data-step='{len(film.captions) - 1}']")
    assert film.captions[-1].sentence in page.get_by_test_id("narration").text_content()
    assert page.get_by_role("button", name="Present").is_visible()
    assert not any(page.get_by_role("button", name=name).is_visible() for name in ("Draw", "Copy link"))


def test_names_stay_text(offline):
    axis = Axis(NAME, (0, 1))
    plot, table = Plot(NAME, axis, axis, [Labels(0, 0, NAME, name=NAME)]), Table(NAME, [NAME], [[NAME]])
    page = offline(Film([Caption(NAME, NAME, [Formula("@x@", x=NAME)])], [plot], [table], about=[NAME]), NAME)
    assert page.evaluate("[window.ran, document.images.length]") == [None, 0]
    for place in "h1", ".fs-title", "th", "tbody td", "mtext", ".fs-about":
        assert page.locator(place).first.text_content() == NAME


@pytest.mark.parametrize(("id", "theme"), [("logistic-regression", "light"), ("k-means", "dark")])
def test_the_png_looks_as_the_screen_does(offline, id, theme):
    film = film_of(resolve(LESSONS[id], {}))
    page = offline(film, theme=theme)
    page.add_style_tag(content=f"main {{ width: {STAGE.width}px }} .fs-stage {{ height: {STAGE.height}px }}")
    page.keyboard.press("End")
    page.wait_for_timeout(600)  # Side charts catch up once playback rests.
    screen = Image.open(BytesIO(page.locator(".fs-stage").screenshot())).convert("RGB")

    def share_unlike(step):
        drawn = (
            Image.open(BytesIO(png(film, step, theme)))
            .reduce(2)
            .crop((STAGE.left, STAGE.top, STAGE.right, STAGE.bottom))
        )
        a, b = (
            np.asarray(image.resize(drawn.size).filter(ImageFilter.GaussianBlur(3)), int) for image in (drawn, screen)
        )
        return np.mean(np.abs(a - b).max(axis=-1) > 20)

    assert share_unlike(-1) < 0.01 < share_unlike(0)
