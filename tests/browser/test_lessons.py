"""Every lesson and preset in the catalogue opens, plays and scrubs."""

import re

import pytest
from playwright.sync_api import expect

from lessons.catalogue import LESSONS

IN_VIEW = "(element) => element.getBoundingClientRect().bottom <= innerHeight"


def plays_and_scrubs(viewer):
    viewer.scrub(0)
    first = viewer.narration
    viewer.button("Play").click()
    viewer.page.wait_for_selector("[data-testid=player]:not([data-step='0'])")
    for step in viewer.last // 2, viewer.last:
        viewer.scrub(step)
        assert viewer.step == step
    assert viewer.narration != first
    assert viewer.player.locator(".fs-main .js-plotly-plot, .fs-main td").count()
    assert viewer.page.get_by_test_id("narration").locator("p").evaluate(IN_VIEW)


@pytest.mark.parametrize("id", LESSONS)
def test_a_lesson_and_its_presets_play(visit, id):
    viewer = visit(id)
    plays_and_scrubs(viewer)
    if LESSONS[id].data:
        assert viewer.page.get_by_test_id("stFileUploaderDropzone").first.evaluate(IN_VIEW)
    for preset in LESSONS[id].presets:
        viewer.page.locator(".st-key-presets").get_by_text(preset.title, exact=True).click()
        expect(viewer.player).to_have_attribute("data-story", re.compile(f"'{preset.id}'\\)$"), timeout=60_000)
        plays_and_scrubs(viewer)
    assert not viewer.page.get_by_test_id("stAlert").count()


def test_the_gallery_leads_to_every_lesson(visit):
    viewer = visit()
    viewer.page.goto(viewer.url)
    cards = viewer.page.locator("[class*=st-key-card-]")
    cards.nth(len(LESSONS) - 1).wait_for()
    for picture in cards.locator("img").all():
        picture.scroll_into_view_if_needed()
        assert picture.evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 100
    with viewer.page.expect_navigation(url="**/linear-regression*"):
        cards.first.click()
