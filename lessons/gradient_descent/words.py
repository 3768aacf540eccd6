"""What each update did, and how each racer stands."""

import numpy as np

from algorithms.base import Array
from locales import later, say
from player import (
    Ask,
    Caption,
    Formula,
    PerStep,
    Table,
)

from .. import descending
from ..kit import (
    num,
    vector,
)
from .recording import Racer

OPTIMIZERS = {"plain": later("Plain descent"), "momentum": later("Momentum"), "adam": later("Adam")}
RULES = {
    "plain": r"\theta \leftarrow \theta - \alpha \nabla J = @old@ - @rate@ \cdot @gradient@ = @new@",
    "momentum": r"v \leftarrow \beta v + @gradient@, \quad \theta \leftarrow @old@ - @rate@ \cdot v = @new@",
    "adam": r"\nabla J = @gradient@, \quad \theta \leftarrow @old@ - @rate@ \cdot \hat m / \sqrt{\hat v} = @new@",
}


def name_of(racer: Racer, race: str) -> str:
    if race == "rates":
        return f"α = {num(racer.algorithm.learning_rate)}"
    return {"alone": "", "starts": vector(racer.steps[0].theta)}.get(race, say(OPTIMIZERS[racer.algorithm.optimizer]))


def solo_captions(racer: Racer) -> list[Caption]:
    first = racer.steps[0]
    start = say("The gradient points straight uphill. The arrow is its opposite, times the learning rate.")
    numbers = {"theta": vector(first.theta), "cost": num(first.cost), "gradient": vector(first.gradient)}
    made = [Caption(say("Start"), start, [Formula(r"J@theta@ = @cost@, \quad \nabla J = @gradient@", **numbers)], [0])]
    for before, step in zip(racer.steps, racer.steps[1:], strict=False):
        old = vector(before.theta, decimals=4) if step.n_iter == before.n_iter + 1 else "θ"
        numbers = {
            "rate": num(step.learning_rate),
            "gradient": vector(step.gradient, decimals=4),
            "new": vector(step.theta, decimals=4),
        }
        rule = Formula(RULES[racer.algorithm.optimizer], old=old, **numbers)
        made.append(descending.caption(before, step, [rule], [4] if step.stopped else [2, 3]))
    return made


def race_captions(racers: list[Racer], names: list[str], updates: Array) -> list[Caption]:
    made = [
        Caption(
            say("Start"),
            say("The racers set off together, each by the same rule: step against the gradient."),
            lines=[0],
        )
    ]
    costs = np.array([racer.costs for racer in racers]).T
    for frame in range(1, len(updates)):
        leader = int(costs[frame].argmin())
        sentence = say("{name} is lowest, at {cost}.", name=names[leader], cost=num(costs[frame, leader]))
        states = [
            Formula("@name@: @state@", name=name, state=" " + state(racer, frame))
            for name, racer in zip(names, racers, strict=True)
        ]
        ask = Ask(say("Who will be lowest after the next update?"), names, leader) if frame in (1, 10) else None
        made.append(Caption(say("Update {number}", number=updates[frame]), sentence, states, [2, 3], ask))
    return made


def state(racer: Racer, frame: int) -> str:
    """How a racer is doing, judged from its last two gradients."""
    step, before = racer.steps[frame], racer.steps[max(frame - 1, 0)]
    if step.stopped in ("converged", "diverged"):
        return say("converged") if step.stopped == "converged" else say("diverged")
    if step.gradient @ before.gradient < 0:
        return say("oscillating")
    # Crawling: an update changes the gradient by under 3%, so hundreds more are needed.
    slow = np.linalg.norm(step.gradient - before.gradient) < 0.03 * (step.n_iter - before.n_iter) * np.linalg.norm(
        step.gradient
    )
    slow &= step.n_iter > 1
    return say("crawling") if slow else say("descending")


def standings(racers: list[Racer], names: list[str]) -> Table:
    rows = [
        [
            [
                name,
                str(racer.steps[frame].n_iter),
                vector(racer.steps[frame].theta),
                num(racer.steps[frame].cost),
                state(racer, frame),
            ]
            for name, racer in zip(names, racers, strict=True)
        ]
        for frame in range(len(racers[0].steps))
    ]
    return Table(say("Standings"), ["", say("updates"), "θ", "J", ""], PerStep(rows))
