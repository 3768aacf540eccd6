"""The pages, their menu, and the language that they are shown in."""

from functools import partial
from pathlib import Path

import streamlit as st

from lessons.catalogue import TOPICS
from locales import language, say

from . import address
from .home import home_page
from .lesson import lesson_page

STYLE = f"<style>{Path(__file__).with_name('style.css').read_text(encoding='utf-8')}</style>"


def navigate() -> None:
    language.set(address.chosen_language())
    st.set_page_config(page_title="Fitscope", layout="wide", initial_sidebar_state="auto")
    menu = {"": [st.Page(home_page, title="Fitscope", default=True)]}
    for topic, lessons in TOPICS.items():
        menu[say(topic)] = [
            st.Page(partial(lesson_page, each), title=say(each.title), url_path=each.id) for each in lessons
        ]
    page = st.navigation(menu, position="top")
    address.arrive(page.url_path, {each.url_path: each for pages in menu.values() for each in pages})
    st.html(STYLE)
    page.run()
