"""A run as files to take away: its data, its numbers, and code that repeats it. Pictures are in `player.picture`."""

import json
import textwrap
from typing import Any

import numpy as np

from algorithms.base import Array
from datasets import Dataset
from locales import say

from ..kit import Problem, Twin
from .filming import run_of
from .sheets import data_csv, steps_csv
from .take import Take

__all__ = ["data_csv", "notebook", "script", "steps_csv", "twin_of"]


def twin_of(take: Take) -> Twin:
    """Raises Problem if there is no run to repeat."""
    if not take.lesson.twin:
        raise Problem(say("This lesson has no code to export."))
    return take.lesson.twin(take.named_data, take.settings, run_of(take))


def script(take: Take) -> bytes:
    [(_, first), *rest] = _sections(take)
    blocks = [f"{_comment(_introduction(take))}\n\n{first}", *(f"{_comment(title)}\n{code}" for title, code in rest)]
    return ("\n\n\n".join(blocks) + "\n").encode()


def notebook(take: Take) -> bytes:
    cells: list[dict[str, Any]] = [{"cell_type": "markdown", "source": f"# {_introduction(take)}"}]
    for title, code in _sections(take):
        cells.append({"cell_type": "markdown", "source": f"## {title}"})
        cells.append({"cell_type": "code", "source": code, "execution_count": None, "outputs": []})
    book = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
        "cells": [{"id": f"cell-{index}", "metadata": {}, **cell} for index, cell in enumerate(cells)],
    }
    return json.dumps(book, ensure_ascii=False, indent=1).encode()


def _introduction(take: Take) -> str:
    purpose = say("This repeats a run from Fitscope. It needs the fitscope package, which brings scikit-learn.")
    return f"{say(take.lesson.title)}\n\n{purpose}"


def _comment(words: str) -> str:
    return "\n".join(f"# {line}".rstrip() for line in words.splitlines())


def _sections(take: Take) -> list[tuple[str, str]]:
    """Titles and their code. A user's words appear only through `repr`."""
    twin = twin_of(take)
    definitions, _, run = twin.code().rpartition("\n\n\n")
    sections = [(say("How to fit"), definitions)]
    arrays = [f"{name} = {_array(value)}" for name, value in twin.arguments.items() if isinstance(value, np.ndarray)]
    if arrays:
        title = say("The data, as the algorithm gets it: prepared, and scaled if the lesson scales it")
        sections.append((title, "\n".join([*_legend(take.named_data), "from json import loads\n", *arrays])))
    return [*sections, (say("The run"), run), (say("The result"), _report(twin))]


def _legend(data: Dataset | None) -> list[str]:
    if not data:
        return []
    lines = [say("Features: {names}.", names=repr(list(data.features)))]
    lines += [say("Target: {name}.", name=repr(data.target))] if data.target else []
    lines += [say("Classes, from 0: {names}.", names=repr(list(data.classes)))] if data.classes else []
    return list(map(_comment, lines))


def _array(values: Array) -> str:
    """Numbers are JSON, which keeps every digit and, unlike a literal, loads quickly at any size."""
    if not values.size:
        return f"np.empty({values.shape}, {str(values.dtype)!r})"
    if values.dtype.kind not in "biuf":
        return f"np.array({values.tolist()!r}, {str(values.dtype)!r})"
    listed = json.dumps(values.tolist())
    lines = listed.replace("], ", "],\n") if values.ndim > 1 else textwrap.fill(listed, 120, break_on_hyphens=False)
    return f'np.array(loads("""\n{lines}\n"""), {str(values.dtype)!r})'


def _report(twin: Twin) -> str:
    lines = [f"print({twin.compared!r})", 'print("fitscope:", ours, sep="\\n")']
    if twin.theirs:
        lines += [
            'print("scikit-learn:", theirs, sep="\\n")',
            'if np.asarray(ours).dtype.kind == "f":',
            f"    print({say('Largest difference:')!r}, np.abs(np.subtract(ours, theirs)).max())",
            "else:",
            f"    print({say('Share that is the same:')!r}, np.mean(np.equal(ours, theirs)))",
        ]
    return "\n".join(lines + [f"print({twin.remark!r})"] * bool(twin.remark))
