"""The session's table: taking a file in, and the memory budget that all users' tables share."""

import os
from collections.abc import Callable
from threading import Lock
from weakref import WeakKeyDictionary

import streamlit as st

from datasets import Message, Table, TableError, read_table
from lessons.studio.take import OF_THE_DATA, Upload
from locales import say, speaking

from . import address
from .text import plain

BUDGET = int(os.environ.get("FITSCOPE_TABLE_MEMORY_MB", "2000")) * 2**20
_sizes: WeakKeyDictionary[Upload, int] = WeakKeyDictionary()
_lock = Lock()


def current() -> Upload | None:
    return st.session_state.get("upload")


def keep(upload: Upload) -> None:
    """Makes it the session's table, and every lesson's. Raises TableError when the server has no room for it."""
    before = current()
    # Twice the frame, for what is worked out about its columns.
    size = 2 * int(upload.table.frame.memory_usage(deep=True).sum()) + len(upload.content)
    with _lock:
        if size + sum(taken for other, taken in _sizes.items() if other is not before) > BUDGET:
            raise TableError(Message("The server has no room for this table now. Try a smaller one, or try later."))
        _sizes[upload] = size
    st.session_state["upload"] = upload
    outdated = {"dataset", *OF_THE_DATA, *upload.defaults}
    for path, query in address.left_as().items():
        address.left_as()[path] = {name: texts for name, texts in query.items() if name not in outdated}


def file_input(accept: Callable[[Table], None] = lambda table: None) -> None:
    """`accept` sees a new table before it replaces the old, and may refuse it with a TableError."""

    def take_in() -> None:
        if file := st.session_state["file"]:
            with speaking(st.session_state["lang"]):
                try:
                    table = read_table(file.getvalue(), file.name)
                    accept(table)
                    keep(Upload(table, file.getvalue()))
                except TableError as error:
                    template = say("“{name}” was not loaded, and the data is as it was. {cause}")
                    st.session_state["refusal"] = template.format(name=file.name, cause=say(error.args[0]))

    st.file_uploader(say("Or upload a table (CSV, text or .xlsx)"), key="file", on_change=take_in)


def show_refusal() -> None:
    if refusal := st.session_state.pop("refusal", None):
        st.error(plain(refusal))
