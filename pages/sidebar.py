"""A lesson's sidebar: its data, the few settings that matter most, and the rest folded."""

from typing import Any

import streamlit as st

from datasets import Table, TableError
from lessons.kit import Picks, Setting, Spots
from lessons.studio.take import DATA_NAMES, OF_THE_DATA, UPLOAD, Take, Upload, resolve
from locales import say

from . import address, uploads
from .widgets import as_texts, widget


def of_the_data(take: Take) -> list[str]:
    """The settings that point into the present data, and mean nothing on other data."""
    own = {setting.name for setting in take.lesson.settings}
    pointing = [n for n, s in take.declared.items() if isinstance(s, Spots | Picks) or n not in {*own, *DATA_NAMES}]
    return [*OF_THE_DATA, *pointing]


def change(take: Take, setting: Setting, value: Any) -> None:
    changes = {setting.name: as_texts(setting, value)}
    if setting.name == "dataset":
        address.update(changes, forget=of_the_data(take))
    else:
        address.update(changes, forget=["features"] if setting.name == "target" else [])


def data_picker(take: Take) -> None:
    """The choice of data and the file input, and for a real table its target and features."""

    def accept(table: Table) -> None:
        if address.query().get("file") == [table.name] and not uploads.current():
            return  # The file that a link asked for: the link's own choices apply.
        if problem := resolve(take.lesson, {}, Upload(table, b"")).problem:
            raise TableError(problem)
        address.update({"dataset": [UPLOAD], "file": [table.name]}, forget=of_the_data(take))

    _show(take, "dataset")
    uploads.file_input(accept)
    if _is_real(take):
        _columns(take)


def sidebar(take: Take) -> None:
    """A teacher's link may name the only settings to show."""
    if only := take.query.get("show"):
        for name in take.declared:
            if name in only[-1].split(",") and name != "drawing":
                data_picker(take) if name == "dataset" else _show(take, name, hint=True)
        return
    if take.lesson.data:
        data_picker(take)
    own = [s for name, s in take.declared.items() if name not in DATA_NAMES and (not s.when or s.when(take.settings))]
    for setting in own:
        if not setting.folded:
            _show(take, setting.name, hint=True)
    # Folded widgets are built only while their fold is open, which keeps every other rerun short.
    if any(setting.folded for setting in own):
        with st.expander(say("More settings"), key="more_settings", on_change="rerun") as fold:
            for setting in own if fold.open else ():
                if setting.folded:
                    _show(take, setting.name)
    if take.lesson.data:
        with st.expander(say("Data settings"), key="data_settings", on_change="rerun") as fold:
            if fold.open:
                data_settings(take)


def data_settings(take: Take) -> None:
    for name in "n_samples", "noise", "seed", "test_size", "stratify", "test_rows":
        _show(take, name)
    if not _is_real(take):
        _columns(take)


def _is_real(take: Take) -> bool:
    return "n_samples" not in take.declared and "drawing" not in take.declared


def _columns(take: Take) -> None:
    _show(take, "target")
    _show(take, "features")
    if take.needs and take.needs.features and take.table is not None and take.table.frame.shape[1] > 2:
        _show(take, "all_features")
    if take.settings["all_rows"] or (take.data and take.data.sampled):
        _show(take, "all_rows")


def _show(take: Take, name: str, hint: bool = False) -> None:
    if setting := take.declared.get(name):
        value = take.settings[name]
        if (data := take.data) and (value is None or name in ("target", "features")):
            share = min(getattr(setting, "stops", [0]), key=lambda stop: abs(stop - len(data.test) / len(data.X)))
            value = {"target": data.target, "features": data.sources, "test_size": share}[name]
        if value is not None or name != "test_size":
            widget(setting, value, take.lesson.id, lambda setting, value: change(take, setting, value), hint=hint)
