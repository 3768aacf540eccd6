"""The home page: a gallery of the lessons, and a few lines of orientation."""

from itertools import count

import streamlit as st

from lessons.catalogue import TOPICS
from locales import say

from . import address
from .assets import url_of


def home_page() -> None:
    st.markdown(f"# Fitscope :gray[{say('Watch machine learning learn, one real step at a time.')}]", anchors=False)
    st.markdown(say("Pick a lesson, move a slider, or bring a table of your own. The numbers suggest an order."))
    numbers, theme = count(1), "dark" if st.context.theme.type == "dark" else "light"
    with st.container(horizontal=True, key="gallery"):
        for topic, lessons in TOPICS.items():
            with st.container(key=f"topic-{lessons[0].id}", width="content"):
                st.markdown(f"## {say(topic)}", anchors=False)
                with st.container(horizontal=True, key=f"cards-{lessons[0].id}"):
                    for lesson in lessons:
                        with st.container(border=True, width=205, gap="xxsmall", key=f"card-{lesson.id}"):
                            st.html(f'<img src="{url_of(f"poster/{theme}/{lesson.id}.png")}" alt="" loading="lazy">')
                            label = f"**{next(numbers)}\\. {say(lesson.title)}**"
                            st.page_link(address.page(lesson.id), label=label, query_params=address.in_language({}))
                            st.markdown(say(lesson.question))
    _orientation()


def _orientation() -> None:
    st.markdown(f"## {say('Kinds of learning')}", anchors=False)
    kinds = [
        say(
            "**Supervised** learning has the right answer for each row. **Regression** predicts a number, or several "
            "at once. **Classification** predicts a class: one of two (binary), one of many (multiclass), or any "
            "number of labels at once (multilabel)."
        ),
        say(
            "**Unsupervised** learning has no answers, and looks for structure. **Clustering** finds groups of rows, "
            "**dimensionality reduction** finds a few columns that say what many did, and **association learning** "
            "finds things that occur together."
        ),
        say(
            "**Semi-supervised** learning has answers for a few rows only, and uses the shape of all the others to "
            "carry those answers further."
        ),
    ]
    for column, kind in zip(st.columns(3, gap="medium"), kinds, strict=True):
        column.markdown(kind)
