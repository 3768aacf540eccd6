"""The address bar holds a page's state. The session remembers how each page was left."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from lessons.studio.take import Query
from locales import LANGUAGES


def query() -> dict[str, list[str]]:
    """The page's settings. The step is the player's business, and the language the session's."""
    return {name: st.query_params.get_all(name) for name in st.query_params if name not in ("step", "lang")}


def update(changes: Query, forget: Iterable[str] = ()) -> None:
    dropped = set(forget)
    replace({name: texts for name, texts in query().items() if name not in dropped} | dict(changes))


def replace(settings: Query) -> None:
    st.query_params.from_dict(in_language(settings))
    left_as()[st.session_state["page"]] = dict(settings)


def in_language(settings: Query) -> dict[str, Any]:
    return {**settings, **({"lang": st.query_params["lang"]} if "lang" in st.query_params else {})}


def left_as() -> dict[str, Query]:
    return st.session_state.setdefault("left_as", {})


def arrive(path: str, pages: dict[str, Any]) -> None:
    """Coming back to a page with a bare address brings its settings back."""
    returning = st.session_state.get("page") != path and not query() and left_as().get(path)
    st.session_state.update(page=path, pages=pages)
    if returning:
        replace(returning)
    left_as()[path] = query()


def page(path: str) -> Any:
    """For `st.page_link` and `st.switch_page`, which keep the session and so the user's table."""
    return st.session_state["pages"][path]


def chosen_language() -> str:
    """The link's, else this session's, else the browser's."""
    asked = st.query_params.get("lang"), st.session_state.get("lang"), (st.context.locale or "").split("-")[0]
    st.session_state["lang"] = code = next((code for code in asked if code in LANGUAGES), "en")
    return code
