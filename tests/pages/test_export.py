from concurrent.futures import ThreadPoolExecutor

from locales import language, speaking
from pages import export
from player import Caption, Film


def test_nothing_is_built_until_a_click_and_then_in_the_page_s_language(monkeypatch):
    buttons, spoken = {}, []
    monkeypatch.setattr(export, "say", str)
    monkeypatch.setattr(export.st, "download_button", lambda _, build, name, *__, **___: buttons.update({name: build}))

    def film():
        spoken.append(language.get())
        return Film([Caption("Title", "Words.")], [])

    with speaking("zh"):
        export.export_menu(film, "run")
    assert (list(buttons), spoken) == (["run.html", "run.gif", "run-step-0.png", "run-steps.csv"], [])
    with ThreadPoolExecutor() as pool:
        pool.submit(buttons["run.gif"]).result()
    assert spoken == ["zh"]
