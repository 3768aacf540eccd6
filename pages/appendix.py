"""Below the player: where to go next, background reading, the code, and ways to take a run along."""

import inspect
from collections.abc import Callable
from urllib.parse import urlencode

import streamlit as st

from datasets import TableError, read_table, to_csv
from lessons.kit import Problem
from lessons.studio.filming import predictor_of, run_of
from lessons.studio.predictions import for_new_rows, for_test_rows
from lessons.studio.rivals import pinned
from lessons.studio.take import DATA_NAMES, Take
from locales import language, say
from player import Film

from . import address
from .export import export_menu
from .sidebar import own_settings
from .text import plain


def appendix(take: Take, film: Callable[[], Film]) -> None:
    lesson = take.lesson
    with st.container(horizontal=True, gap="small", key="onward"):
        comparison = pinned(take, address.left_as().get("compare", {}))
        st.page_link(
            address.page("compare"), label=say("Compare with this"), query_params=address.in_language(comparison)
        )
        _links(take)
    if lesson.predictor:
        _fold(
            say("Download predictions"),
            f"{lesson.id}.predictions",
            lambda: _predictions(take),
            lesson.ends_in_predictions,
        )
    if lesson.reading:
        st.markdown("\n\n".join(plain(say(paragraph)) for paragraph in lesson.reading))
    _fold(say("The code"), "code", lambda: _source(take))
    if lesson.twin:
        _fold(say("The same in scikit-learn"), "twin", lambda: _twin(take))
    _fold(say("A link for your class"), "share", lambda: _teachers_link(take))
    export_fold(film, lesson.id, take)


def export_fold(film: Callable[[], Film], name: str, take: Take | None) -> None:
    _fold(say("Export"), "export", lambda: export_menu(film, name, take))


def _fold(title: str, key: str, fill: Callable[[], None], expanded: bool = False) -> None:
    """Its content is built only while it is open."""
    with st.expander(title, expanded, key=key, on_change="rerun") as fold:
        try:
            if fold.open:
                fill()
        except Problem as problem:
            st.info(plain(str(problem)))


def _links(take: Take) -> None:
    if not take.lesson.links or take.problem:
        return
    try:
        links = take.lesson.links(take.named_data, take.settings, run_of(take))
    except Problem:
        return
    for label, path, settings in links:
        own = {
            name: list(map(str, value)) if isinstance(value, list | tuple) else [str(value)]
            for name, value in settings.items()
        }
        st.page_link(
            address.page(path), label=plain(label), query_params=address.in_language(take.spelt(DATA_NAMES) | own)
        )


def _predictions(take: Take) -> None:
    predict, data = predictor_of(take), take.data
    if not (predict and data and take.table):
        raise Problem(say("There is no model yet."))
    table = take.table
    label = say("Predictions for the test rows") if len(data.test) else say("Predictions for the training rows")
    heading = say("predicted")
    st.download_button(
        label,
        lambda: to_csv(for_test_rows(table, data, predict, heading)),
        "predictions.csv",
        "text/csv",
        on_click="ignore",
    )
    if file := st.file_uploader(say("New rows, with the same feature columns"), key="new_rows"):
        try:
            predicted = for_new_rows(read_table(file.getvalue(), file.name), data, predict, heading)
        except TableError as error:
            raise Problem(say(error.args[0])) from error
        st.download_button(
            say("Predictions for the new rows"),
            lambda: to_csv(predicted),
            "new-predictions.csv",
            "text/csv",
            on_click="ignore",
        )


def _source(take: Take) -> None:
    for module in take.lesson.source:
        st.caption(plain(f"fitscope.{module.__name__}"))
        st.code(inspect.getsource(module), "python")


def _twin(take: Take) -> None:
    assert take.lesson.twin
    twin = take.lesson.twin(take.named_data, take.settings, run_of(take))
    with st.spinner(say("Fitting both…")):
        st.info(plain(f"{twin.agreement()} {twin.remark}"))
    st.code(twin.code(), "python")


def _teachers_link(take: Take) -> None:
    offered = [
        *own_settings(take),
        *(take.declared[n] for n in ("dataset", "n_samples", "noise", "seed") if n in take.declared),
    ]
    labels = {setting.name: say(setting.label) for setting in offered}
    shown = st.multiselect(
        say("Show only these settings"), list(labels), format_func=labels.__getitem__, placeholder=say("Choose")
    )
    query = {**address.query(), "show": [",".join(shown)], "lang": [language.get()]}
    st.code(f"{st.context.url}?{urlencode(query, doseq=True)}", None, wrap_lines=True)
