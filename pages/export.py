"""Download buttons. Each file is built only when its button is clicked."""

from collections.abc import Callable

import streamlit as st

from lessons.kit import Problem
from lessons.studio import exports
from lessons.studio.take import Take
from locales import language, say, speaking
from player import Film
from player.standalone import standalone

from .text import plain

KINDS = {
    "html": "text/html",
    "gif": "image/gif",
    "png": "image/png",
    "csv": "text/csv",
    "py": "text/x-python",
    "ipynb": "application/x-ipynb+json",
}


def export_menu(film: Callable[[], Film], name: str, take: Take | None = None) -> None:
    """`name` begins each file's name. `film` is called on another thread, so it must not use Streamlit."""
    theme, step = st.context.theme.type or "light", st.session_state.get("step", 0)
    title = say(take.lesson.title) if take else name

    def still() -> bytes:
        from player.picture import png

        shown = film()
        return png(shown, min(step, len(shown.captions) - 1), theme)

    def animation() -> bytes:
        from player.picture import gif

        return gif(film(), theme)

    with st.container(horizontal=True):
        _button(say("Offline player (HTML)"), f"{name}.html", lambda: standalone(film(), title))
        _button(say("Animation (GIF)"), f"{name}.gif", animation)
        _button(say("This step (PNG)"), f"{name}-step-{step}.png", still)
        _button(say("Every step's numbers (CSV)"), f"{name}-steps.csv", lambda: exports.steps_csv(film()))
        if take:
            _of_the_take(take, name)
    st.caption(plain(say("The HTML file holds the plotted rows: whoever has the file can read them.")))


def _of_the_take(take: Take, name: str) -> None:
    if data := take.named_data:
        _button(say("Data (CSV)"), f"{name}-data.csv", lambda: exports.data_csv(data))
    try:
        exports.twin_of(take)
    except Problem:
        return
    rows = say("Holds the rows that the run used.") if data else None
    _button(say("Python script"), f"{name.replace('-', '_')}_run.py", lambda: exports.script(take), rows)
    _button(say("Notebook"), f"{name}.ipynb", lambda: exports.notebook(take), rows)


def _button(label: str, file_name: str, build: Callable[[], bytes], help: str | None = None) -> None:
    code = language.get()

    def content() -> bytes:
        with speaking(code):  # The click is served on a thread that knows no language.
            return build()

    kind = KINDS[file_name.rpartition(".")[2]]
    st.download_button(label, content, file_name, kind, help=help, on_click="ignore", icon=":material/download:")
