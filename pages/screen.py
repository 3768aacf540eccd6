"""The player as a Streamlit component, and the notices above it."""

import json
import zlib
from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from . import uploads
from .assets import url_of
from .text import plain


def _component() -> Any:
    module = json.dumps(url_of("player/streamlit.js"))
    script = f"""export default (component) => {{
        import(location.origin + {module}).then((module) => module.default(component));
        return () => component.parentElement.player?.destroy();
    }}"""
    return st.components.v2.component("player", js=script, isolate_styles=False)


def show_film(
    film: bytes,
    key: str,
    story: object,
    *,
    start: int | None = None,
    drawing: bool = False,
    on_gesture: Callable[[Any], None] | None = None,
) -> None:
    """A new `story` plays from the top, or rests at `start`. Otherwise the viewer keeps their place."""
    # An export needs to know the step. At other times, playing asks nothing of the server.
    heard = st.session_state.get("step", -1) if st.session_state.get("export") else None
    about = {"id": f"{zlib.crc32(film):08x}", "story": str(story), "start": start, "drawing": drawing, "heard": heard}

    def gestured() -> None:
        match st.session_state[key].get("gesture"):
            case {"step": int(step)}:
                st.session_state["step"] = step
            case dict(gesture) if on_gesture:
                on_gesture(gesture)

    _component()(key=key, data=json.dumps(about).encode() + b"\n" + film, on_gesture_change=gestured)


def notices(sentences: Iterable[str]) -> None:
    """They share one container, so that the player keeps its place in the page and is not mounted afresh."""
    with st.container(key="notices"):
        uploads.show_refusal()
        for sentence in dict.fromkeys(sentences):
            st.warning(plain(sentence))
