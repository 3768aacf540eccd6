"""/compare: runs side by side, or every learner at a glance."""

from functools import partial
from typing import Any

import streamlit as st

from lessons.catalogue import LESSONS
from lessons.kit import Choice, Setting, Switch
from lessons.studio.comparison import comparison_film
from lessons.studio.filming import encoded, film_of, key_of, unwatched
from lessons.studio.overview import OVERVIEW
from lessons.studio.rivals import OPENING, SLOTS, rivals, run_name, takes_of
from lessons.studio.take import DATA_NAMES, Take, resolve
from locales import later, say

from . import address, uploads
from .appendix import export_fold
from .progress import progress
from .screen import notices, show_film
from .sidebar import data_picker, data_settings, own_settings
from .widgets import as_texts, widget

EVERY = Switch("overview", later("Every learner at a glance"), "", False)


def compare_page() -> None:
    if not address.query():
        address.replace({name: texts for name, texts in OPENING.items() if name != "dataset" or not uploads.current()})
    query, upload = address.query(), uploads.current()
    overview = query.get("overview") == ["true"]
    shared = {name: texts for name, texts in query.items() if name in DATA_NAMES}
    takes = {"a": resolve(OVERVIEW, shared, upload)} if overview else takes_of(query, upload)
    first = takes["a"]
    with st.sidebar:
        if first.lesson.data:
            data_picker(first, "compare")
        widget(EVERY, overview, "compare", lambda _setting, on: address.update({"overview": EVERY.texts(on)}))
        if not overview:
            _runs(takes)
        if first.lesson.data:
            data_settings(first, "compare")

    st.markdown(f"# {say('Compare')} :gray[{say('The same rows, the same split, one timeline.')}]", anchors=False)
    notices([notice for take in takes.values() for notice in take.notices])
    make = partial(film_of, first) if overview else partial(comparison_film, takes)
    with progress() as tick:
        film = encoded(first, ("compare", *map(key_of, takes.values())), lambda: make(tick))
    show_film(film, "player.compare", (overview, first.settings.get("dataset")))
    export_fold(lambda: make(unwatched), "comparison", None)


def _runs(takes: dict[str, Take]) -> None:
    comparable = [lesson for lesson in LESSONS.values() if lesson.predictor or lesson.id == takes["a"].lesson.id]
    for slot, take in takes.items():
        options = {lesson.id: say(lesson.title) for lesson in (comparable if slot == "a" else rivals(takes["a"]))}
        with st.expander(f"{run_name(slot)} · {say(take.lesson.title)}", key=f"run.{slot}", on_change="rerun") as fold:
            if fold.open:
                learner = Choice(slot, later("Learner"), "", None, options, verbatim=True)
                widget(learner, take.lesson.id, "compare", lambda chosen, id: _fill(chosen.name, id))
                for setting in own_settings(take):
                    widget(
                        setting, take.settings[setting.name], f"compare.{slot}.{take.lesson.id}", partial(_change, slot)
                    )
                if slot not in "ab":
                    st.button(say("Remove"), key=f"remove.{slot}", on_click=_fill, args=[slot, None])
    if free := next((slot for slot in SLOTS if slot not in takes), None):
        st.button(say("Add a run"), on_click=_fill, args=[free, takes["a"].lesson.id])


def _change(slot: str, setting: Setting, value: Any) -> None:
    address.update({f"{slot}.{setting.name}": as_texts(setting, value)})


def _fill(slot: str, lesson: str | None) -> None:
    own = [name for name in address.query() if name == slot or name.startswith(f"{slot}.")]
    address.update({slot: [lesson]} if lesson else {}, forget=own)
