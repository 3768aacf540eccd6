"""What is said about each mistake."""

import numpy as np

from datasets import Dataset
from locales import say
from player import Caption, Formula, PerStep, Table

from ..kit import factor, num, vector
from ..kit.wording import yes_or_no
from ..separating.lines import equation
from .recording import Run


def caption(data: Dataset, run: Run, index: int) -> Caption:
    step, old, new = run.steps[index], run.before[index], run.after[index]
    weights = Formula(r"w = @w@, \quad b = @b@", w=vector(new[:-1]), b=num(new[-1], 3))
    if step.stopped:
        return Caption(say("End"), ending(run), [weights] * (len(run.model.weights) == 1), [5])
    if step.row is None or step.scores is None:
        sentence = say("All weights are 0, so there is no line yet, and every row counts as a mistake.")
        return Caption(say("Start"), sentence, [weights], [0])

    push, x, score = run.pushes[index], run.inputs[index, :-1], step.scores[run.neurons[index]]
    row = data.train[step.row]
    names = {
        "row": data.rows[row],
        "label": data.classes[data.y_train[step.row]],
        "name": data.classes[run.subjects[index]],
    }
    if push > 0:
        sentence = say(
            "Row {row} is “{label}”, but its sum is not above 0. Adding the row turns w towards it.", **names
        )
    else:
        sentence = say(
            "Row {row} is not “{name}”, but its sum is not below 0. Subtracting the row turns w away from it.", **names
        )
    numbers = {"sign": "+" if push > 0 else "−", "rate": num(abs(push)), "x": vector(x, 2, 2)}
    formulas = [
        Formula(r"y\,(w \cdot x + b) = @y@ \cdot @sum@ \le 0", y=factor(np.sign(push)), sum=factor(score, 3)),
        Formula(r"b \leftarrow b + \eta y = @new@", new=num(new[-1], 3)),
        Formula(
            r"w \leftarrow w + \eta y x = @old@ \; @sign@ \; @rate@ \cdot @x@ = @new@",
            old=vector(old[:-1], 2, 2),
            new=vector(new[:-1], 2, 2),
            **numbers,
        ),
    ]
    ask = None
    if index <= 5:
        question = say("Will one correction put row {row} on its own side?", **names)
        ask = yes_or_no(question, push * (new @ run.inputs[index]) > 0)
    title = say("Pass {epoch}, mistake {number}", epoch=step.epoch, number=run.updates[index])
    return Caption(title, sentence, formulas, [2, 3, 4], ask)


def ending(run: Run) -> str:
    if run.steps[-1].stopped != "converged":
        return say(
            "Passes made: {passes}, and the line still makes mistakes. If no line separates the classes it never "
            "settles; if a narrow gap does, allow more passes.",
            passes=run.steps[-1].epoch,
        )
    if len(run.others):
        return say("Every training row is on its own side. Other orders of the same rows end on the green lines.")
    return say(
        "Every training row is on its own side, so nothing moves again. Corrections made: {count}.",
        count=run.updates[-1],
    )


def update_table(data: Dataset, run: Run) -> Table:
    rows = [
        [
            "" if step.stopped else str(number),
            "–" if step.row is None else str(data.rows[data.train[step.row]]),
            data.classes[subject],
            vector(weights[:-1]),
            num(weights[-1], 3),
            equation(data, run.scaler, weights),
        ]
        for step, number, subject, weights in zip(run.steps, run.updates, run.subjects, run.after, strict=True)
    ][:-1]
    header = [say("mistake"), say("Row"), say("neuron"), "w", "b", say("w·x + b in the data's own units")]
    lit = PerStep(np.minimum(np.arange(len(run.steps)), len(rows) - 1))
    return Table(say("The corrections"), header, rows, lit=lit, width=12)
