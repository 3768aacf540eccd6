"""A lesson's sidebar: its data, the few settings that matter most, and the rest folded."""

from functools import partial
from typing import Any

import streamlit as st

from datasets import Table, TableError, to_csv
from lessons.kit import Choice, Number, Setting, Switch
from lessons.studio.take import DATA_NAMES, OF_THE_DATA, TEST_SIZE, UPLOAD, Take, Upload, resolve
from locales import say

from . import address, uploads
from .widgets import as_texts, widget


def of_the_data(take: Take) -> list[str]:
    """The settings that point into the present data, and mean nothing on other data."""
    lasting = {*DATA_NAMES, *(s.name for s in take.lesson.settings if isinstance(s, Number | Switch | Choice))}
    return [*OF_THE_DATA, *(name for name in take.declared if name not in lasting)]


def own_settings(take: Take) -> list[Setting]:
    return [s for name, s in take.declared.items() if name not in DATA_NAMES and (not s.when or s.when(take.settings))]


def sidebar(take: Take) -> None:
    scope = take.lesson.id
    if only := take.query.get("show"):  # A teacher's link names the only settings to show.
        for name in only[-1].split(","):
            if name == "dataset" and take.lesson.data:
                data_picker(take, scope)
            elif name in {setting.name for setting in own_settings(take)} | {"n_samples", "noise", "seed"}:
                _show(take, scope, name, hint=True)
        return
    if take.lesson.data:
        data_picker(take, scope)
    for setting in own_settings(take):
        if not setting.folded:
            _show(take, scope, setting.name, hint=True)
    # Folded widgets are built only while their fold is open, which keeps every other rerun short.
    if folded := [setting for setting in own_settings(take) if setting.folded]:
        with st.expander(say("More settings"), key="more_settings", on_change="rerun") as fold:
            for setting in folded if fold.open else ():
                _show(take, scope, setting.name)
    if take.lesson.data:
        data_settings(take, scope)


def data_picker(take: Take, scope: str) -> None:
    """The choice of data and the file input, and for a real table its target and features."""

    def accept(table: Table) -> None:
        if address.query().get("file") == [table.name] and take.settings["dataset"] != UPLOAD:
            return  # The file that a link asked for: the link's own choices apply.
        if problem := resolve(take.lesson, {}, Upload(table, b"")).problem:
            raise TableError(problem)
        # A preset's settings were chosen for its own data, often to make the method fail.
        outdated = [*of_the_data(take), *(take.preset.settings if take.preset else ())]
        address.update({"dataset": [UPLOAD], "file": [table.name]}, forget=outdated)

    _show(take, scope, "dataset")
    uploads.file_input(accept)
    if take.settings["dataset"] == UPLOAD:
        st.page_link(address.page("data"), label=say("Look at and prepare this table"), icon=":material/table:")
    if "drawing" in take.settings and take.table:
        frame = take.table.frame
        st.download_button(
            say("Download the drawn points"), lambda: to_csv(frame), "drawn.csv", "text/csv", on_click="ignore"
        )
    elif "n_samples" not in take.declared:
        _columns(take, scope)


def data_settings(take: Take, scope: str) -> None:
    with st.expander(say("Data settings"), key="data_settings", on_change="rerun") as fold:
        if fold.open:
            for name in "n_samples", "noise", "seed", "test_size", "stratify", "test_rows":
                _show(take, scope, name)
            if "n_samples" in take.declared:
                _show(take, scope, "features")


def _columns(take: Take, scope: str) -> None:
    _show(take, scope, "target")
    _show(take, scope, "features")
    if take.needs and take.needs.features and take.table and take.table.frame.shape[1] > 2:
        _show(take, scope, "all_features")
    if take.settings["all_rows"] or (take.data and take.data.sampled):
        _show(take, scope, "all_rows")


def _show(take: Take, scope: str, name: str, hint: bool = False) -> None:
    setting, value = take.declared.get(name), _in_effect(take, name)
    if not setting or (isinstance(setting, Number) and value is None):
        return
    if isinstance(setting, Number) and scope == take.lesson.id:
        sweeping = take.query.get("sweep") == [name]
        st.button(
            say("End sweep") if sweeping else say("Sweep"),
            key=f"sweep-{name}",
            type="tertiary",
            on_click=address.update,
            args=[{} if sweeping else {"sweep": [name]}, ["sweep"]],
        )
    widget(setting, value, scope, partial(_change, take), hint=hint)


def _in_effect(take: Take, name: str) -> Any:
    """A setting's value, or what was guessed in its place."""
    value, data = take.settings.get(name), take.data
    if data and name == "test_size" and value is None:
        return min(TEST_SIZE.stops, key=lambda stop: abs(stop - len(data.test) / len(data.X)))
    return {"target": data.target, "features": data.sources}.get(name, value) if data else value


def _change(take: Take, setting: Setting, value: Any) -> None:
    outdated = {"dataset": of_the_data(take), "target": ["features"]}.get(setting.name, [])
    ends_sweep = take.query.get("sweep") == [setting.name]
    address.update({setting.name: as_texts(setting, value)}, forget=outdated + ["sweep"] * ends_sweep)
