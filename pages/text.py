"""Showing text that may hold a user's words. Streamlit reads labels and messages as Markdown."""

import re


def plain(text: str) -> str:
    """Markdown that shows the text as it is. A word joiner keeps addresses and :emoji: from being recognised."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"(\\[:@]|www|\\[-<>](?=\\))", "\\1\u2060", escaped)
