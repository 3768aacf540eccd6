"""Below the player: where to go next, background reading, and the code."""

import inspect

import streamlit as st

from lessons.kit import Problem
from lessons.studio.filming import run_of
from lessons.studio.take import Take
from locales import say

from .text import plain


def appendix(take: Take) -> None:
    lesson = take.lesson
    if lesson.reading:
        st.markdown("\n\n".join(plain(say(paragraph)) for paragraph in lesson.reading))
    with st.expander(say("The code"), key="code", on_change="rerun") as fold:
        for module in lesson.source if fold.open else ():
            st.caption(plain(f"fitscope.{module.__name__}"))
            st.code(inspect.getsource(module), "python")
    if lesson.twin:
        with st.expander(say("The same in scikit-learn"), key="twin", on_change="rerun") as fold:
            if fold.open:
                _twin(take)


def _twin(take: Take) -> None:
    assert take.lesson.twin
    try:
        twin = take.lesson.twin(take.named_data, take.settings, run_of(take))
    except Problem as problem:
        st.info(plain(str(problem)))
        return
    with st.spinner(say("Fitting both…")):
        st.info(plain(f"{twin.agreement() if twin.theirs else ''} {twin.remark}"))
    st.code(twin.code(), "python")
