"""A run's twin in scikit-learn. The code that is shown, run and exported is one and the same."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

import numpy as np

from algorithms.base import Array
from locales import say

from .numerals import num, percent


@dataclass(frozen=True, eq=False)
class Twin:
    """Two functions of the same `arguments` that should return the same array; `compared` names what that holds.

    Each must stand alone in a script: it imports what it needs in its body, and uses no other name of its module
    except `np`. Arguments are arrays, plain values, algorithms, or such functions. `remark` says why they may differ.
    """

    compared: str
    ours: Callable[..., Any]
    theirs: Callable[..., Any] | None
    arguments: Mapping[str, Any]
    remark: str = ""

    def agreement(self) -> str:
        """Runs both, and says how close they are."""
        if not self.theirs:
            return ""
        ours = np.asarray(self.ours(**self.arguments))
        try:
            theirs = np.asarray(self.theirs(**self.arguments))
        except ValueError as error:
            return say("scikit-learn refuses these rows or settings: {reason}", reason=str(error).split("\n")[0])
        if ours.dtype.kind != "f":
            template = say("{compared}: {share} of {count} are the same as scikit-learn's.")
            return template.format(compared=self.compared, share=percent(np.mean(ours == theirs)), count=ours.size)
        template = say("{compared}: the largest difference from scikit-learn's is {gap}, over {count} values.")
        return template.format(compared=self.compared, gap=num(np.abs(ours - theirs).max(), 2), count=ours.size)

    def code(self) -> str:
        """Python that sets `ours` and `theirs`, once the array arguments are there under their own names."""
        values = {name: value for name, value in self.arguments.items() if not isinstance(value, np.ndarray)}
        functions = {"ours": self.ours} | ({"theirs": self.theirs} if self.theirs else {})
        imports = {"from __future__ import annotations\n", "import numpy as np"}
        lines = [f"{name} = {_literal(value, imports)}" for name, value in values.items()]
        call = ", ".join(f"{name}={name}" for name in self.arguments)
        lines += [f"{name} = {function.__name__}({call})" for name, function in functions.items()]
        defined: dict[Any, None] = dict.fromkeys([*filter(inspect.isfunction, values.values()), *functions.values()])
        blocks = ["\n".join(sorted(imports, key=lambda line: ("__" not in line, "from" in line, line)))]
        code = "\n\n\n".join([*blocks, *(inspect.getsource(f).strip() for f in defined), "\n".join(lines)])
        return re.sub(r"from (algorithms|datasets)\b", r"from fitscope.\1", code)


def _literal(value: Any, imports: set[str]) -> str:
    if is_dataclass(value):
        imports.add(f"from {type(value).__module__} import {type(value).__name__}")
        given = [(f.name, getattr(value, f.name), f.default) for f in fields(value) if f.init]
        changed = [f"{name}={_literal(now, imports)}" for name, now, usual in given if repr(now) != repr(usual)]
        return f"{type(value).__name__}({', '.join(changed)})"
    if isinstance(value, np.ndarray):
        return f"np.array({_literal(value.tolist(), imports)})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_literal(item, imports)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        items = ", ".join(_literal(item, imports) for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, float) and not np.isfinite(value):
        return f"float('{value}')"
    return (
        value.__name__ if inspect.isfunction(value) else repr(value.item() if isinstance(value, np.generic) else value)
    )


def fitscope_predictions(algorithm: Any, X: Array, y: Array) -> Array:
    return algorithm.fit(X, y).predict(X)


def fitscope_probabilities(algorithm: Any, X: Array, y: Array) -> Array:
    return algorithm.fit(X, y).predict_proba(X)
