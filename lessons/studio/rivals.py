"""Which runs a comparison holds, all put on the same rows and split."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from locales import say

from ..catalogue import LESSONS
from ..kit import Lesson, shorten
from .take import DATA_NAMES, Query, Take, Upload, resolve

SLOTS = "abcd"
OPENING: Query = {"dataset": ["moons"], "a": ["logistic-regression"], "b": ["decision-tree"]}


def run_name(slot: str) -> str:
    """A number, since classes are often letters."""
    return say("Run {number}", number=SLOTS.index(slot) + 1)


def slot_query(query: Query, slot: str) -> dict[str, Sequence[str]]:
    """A run's own settings are prefixed with its letter: a=svm&a.C=10. Those of the data are shared."""
    own = {
        name[2:]: texts for name, texts in query.items() if name.startswith(f"{slot}.") and name[2:] not in DATA_NAMES
    }
    return {name: texts for name, texts in query.items() if name in DATA_NAMES} | own


def pinned(take: Take, comparison: Query) -> Query:
    """The comparison with this run added, if it is on the same data and has room. Otherwise a new one of it twice."""
    data = take.spelt(DATA_NAMES)
    alike = all(comparison.get(name, texts) == texts for name, texts in data.items()) and "overview" not in comparison
    free = [slot for slot in SLOTS if slot not in comparison]
    joins = (
        alike
        and free
        and "a" in comparison
        and "dataset" in comparison
        and (take.lesson.predictor or comparison["a"] == [take.lesson.id])
    )
    changed = [name for name, setting in take.declared.items() if take.settings[name] != setting.default]
    own = take.spelt(set(changed) - set(DATA_NAMES))
    query = {**(comparison if joins else {}), **data}
    for slot in free[:1] if joins else "ab":
        query |= {slot: [take.lesson.id]} | {f"{slot}.{name}": texts for name, texts in own.items()}
    return query


def rivals(first: Take) -> list[Lesson[Any]]:
    """The lessons that can learn the same thing from the same rows."""
    if not (first.data and first.data.target and first.lesson.predictor):
        return [first.lesson]
    tasks = "classes" if first.data.classes else "numbers", "either"
    return [each for each in LESSONS.values() if each.predictor and _needs_of(each, first).task in tasks]


def _needs_of(lesson: Lesson[Any], first: Take) -> Any:
    assert lesson.data
    return lesson.data.needs_for(
        {**{setting.name: setting.default for setting in lesson.settings}, **_of_the_data(first)}
    )


def _of_the_data(take: Take) -> dict[str, Any]:
    return {name: value for name, value in take.settings.items() if name in DATA_NAMES}


def takes_of(query: Query, upload: Upload | None) -> dict[str, Take]:
    """A take for each slot in use. The first decides the data, the target and the features for all."""
    asked = {slot: query[slot][-1] for slot in SLOTS if slot in query}
    lead = LESSONS.get(asked.get("a", ""), LESSONS[OPENING["a"][0]])
    first = resolve(lead, slot_query(query, "a"), upload)
    allowed = {lesson.id: lesson for lesson in rivals(first)}
    lessons = {"a": lead, "b": lead} | {slot: allowed.get(id, lead) for slot, id in asked.items()}
    pinned: dict[str, Sequence[str]] = {}
    if (data := first.data) and lead.data:
        most_rows = min(_needs_of(lesson, first).max_rows for lesson in lessons.values())
        lessons = {slot: _on_the_data_of(first, lesson, most_rows) for slot, lesson in lessons.items()}
        pinned = {"features": data.sources} | ({"target": [data.target]} if data.target else {})
    takes = {slot: resolve(lesson, slot_query(query, slot) | pinned, upload) for slot, lesson in lessons.items()}
    for slot, id in asked.items():
        if id != lessons[slot].id:
            takes[slot].notices.append(
                say("“{name}” cannot be compared on this data, so it is replaced.", name=shorten(id, 40))
            )
    return takes


def _on_the_data_of(first: Take, lesson: Lesson[Any], most_rows: int) -> Lesson[Any]:
    own, lead = lesson.data, first.lesson.data
    assert own
    assert lead
    task = first.needs.task if first.needs else "none"
    return replace(lesson, data=replace(lead, needs=lambda s: replace(own.needs_for(s), task=task, max_rows=most_rows)))
