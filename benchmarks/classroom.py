"""Thirty users on one process, against the same moves made by one user at a time."""

import asyncio
import random
import secrets
import time
import zlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from itertools import cycle, islice

import numpy as np
import psutil

from lessons.catalogue import LESSONS

from .driver import serving
from .visitor import Visitor, mark_of, marked_table, visiting

USERS, UPLOADS, MOVES = 30, 5, 4
PAUSE = 10  # Mean seconds between a user's moves.
FOREST = "feature-selection?method=forest&n_estimators=10000"
MOST_FORESTS = 100


@dataclass
class Pupil:
    """The seed decides the rows, the moves and their times, so a pupil does the same alone and in a class."""

    lesson: str
    seed: int
    uploads: bool
    waits: list[float] = field(default_factory=list)
    films: list[int] = field(default_factory=list)

    async def arrive(self, visitor: Visitor) -> None:
        await visitor.open(f"{self.lesson}?seed={self.seed}")
        if self.uploads:
            await visitor.upload(marked_table(self.seed))

    async def work(self, visitor: Visitor, pause: float, moves: int = MOVES) -> None:
        chance, start = random.Random(self.seed), time.monotonic()
        for move in range(moves):
            await asyncio.sleep(start + (move + chance.random()) * pause - time.monotonic())
            self.waits.append(await visitor.move_slider(chance))
            self.films.append(zlib.crc32(visitor.film))
        if visitor.marks != ({mark_of(self.seed)} if self.uploads else set()):
            raise RuntimeError(f"The user of {self.lesson} with seed {self.seed} saw the tables {visitor.marks}.")


def pupils(seed: int) -> list[Pupil]:
    """The lessons in turn. Which of them get the extra users, and the uploads, changes with the seed."""
    chance = random.Random(seed)
    lessons = list(islice(cycle(chance.sample(list(LESSONS), len(LESSONS))), USERS))
    uploading = chance.sample([index for index, id in enumerate(lessons) if LESSONS[id].data], UPLOADS)
    return [Pupil(id, seed + index, index in uploading) for index, id in enumerate(lessons)]


async def one_by_one(url: str, group: list[Pupil], moves: int = MOVES) -> None:
    for pupil in group:
        async with visiting(url) as visitor:
            await pupil.arrive(visitor)
            await pupil.work(visitor, 0, moves)


async def together(url: str, group: list[Pupil]) -> None:
    seated = asyncio.Barrier(len(group))

    async def attend(pupil: Pupil) -> None:
        async with visiting(url) as visitor:
            await pupil.arrive(visitor)
            await seated.wait()
            await pupil.work(visitor, PAUSE)

    await asyncio.gather(*map(attend, group))


async def beside_a_forest(url: str, group: list[Pupil]) -> None:
    """One more user grows forest after forest, for as long as the class lasts."""
    lesson, waits = asyncio.create_task(together(url, group)), list[float]()
    async with visiting(url) as visitor:
        while not lesson.done() and len(waits) < MOST_FORESTS:
            waits.append(await visitor.open(f"{FOREST}&seed={group[0].seed + len(waits)}"))
    await lesson
    print(f"{len(waits)} forests of 10,000 trees took {np.median(waits):.1f} s each.")


def measure(scene: Callable[[str, list[Pupil]], Awaitable[None]], seed: int) -> tuple[list[Pupil], float]:
    """The pupils after the scene, and the server's CPU seconds. Each scene has a new server, warmed on other seeds."""
    group = pupils(seed)

    async def play(url: str, server: psutil.Process) -> float:
        await one_by_one(url, [Pupil(id, seed + USERS, False) for id in LESSONS], moves=0)
        before = sum(server.cpu_times()[:2])
        await scene(url, group)
        return sum(server.cpu_times()[:2]) - before

    with serving() as server:
        return group, asyncio.run(play(server.url, psutil.Process(server.process.pid)))


def percentiles(group: list[Pupil]) -> np.ndarray:
    return 1000 * np.percentile([wait for pupil in group for wait in pupil.waits], [50, 95, 100])


def main() -> None:
    seed = secrets.randbelow(10**9)
    scenes = {"alone": one_by_one, f"{USERS} users": together, f"{USERS} users and a forest": beside_a_forest}
    results = {name: measure(scene, seed) for name, scene in scenes.items()}
    alone, _ = results["alone"]
    print(
        f"\n| {USERS * MOVES} moves, seed {seed} | median ms | p95 | worst | p95 against alone |\n" + "|---" * 5 + "|"
    )
    for name, (group, _) in results.items():
        if [pupil.films for pupil in group] != [pupil.films for pupil in alone]:
            raise RuntimeError(f"With {name}, someone got another film than they get alone.")
        median, p95, worst = percentiles(group)
        print(f"| {name} | {median:.0f} | {p95:.0f} | {worst:.0f} | {p95 / percentiles(alone)[1]:.2f}× |")
    # Arriving and uploading each cost a run too.
    cost = results[f"{USERS} users"][1] / (USERS * (MOVES + 1) + UPLOADS)
    print(f"\nNo errors, and everyone got their own films. A move costs {1000 * cost:.0f} ms of CPU,")
    print(f"so {USERS} users keep {USERS * cost / PAUSE:.0%} of a core busy, and {PAUSE / cost:.0f} would fill it.")


if __name__ == "__main__":
    main()
