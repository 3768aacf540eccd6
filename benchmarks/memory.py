"""The server's memory over 1,000 runs and 50 uploads, and what is left of a large table once its user has gone."""

import asyncio
import random
import secrets
from itertools import cycle

import psutil

from lessons.catalogue import LESSONS

from .driver import serving
from .visitor import BRIEF_SESSIONS, marked_table, uploaded_bytes, visiting

ROUNDS, USERS, RUNS = 10, 10, 10  # In each round, every other user uploads.
LARGE_TABLES, LARGE_ROWS = 3, 500_000
SETTLING = 3  # Seconds, by which a departed user's session has expired and been cleared away.


def megabytes(server: psutil.Process) -> float:
    return server.memory_info().rss / 2**20


async def come_and_go(url: str, server: psutil.Process) -> None:
    lessons, seed = cycle(LESSONS), secrets.randbelow(10**9)
    print("| runs | uploads | resident MB |\n|---|---|---|")
    for user in range(1, ROUNDS * USERS + 1):
        lesson, chance = next(lessons), random.Random(seed + user)
        async with visiting(url) as visitor:
            await visitor.open(f"{lesson}?seed={seed + user}")
            if uploads := user % 2:
                await visitor.upload(marked_table(seed + user))
            for _ in range(RUNS - 1 - uploads):
                await visitor.move_slider(chance)
        if user % USERS == 0:
            print(f"| {user * RUNS} | {user // 2} | {megabytes(server):.0f} |", flush=True)


async def leave_large_tables(url: str, server: psutil.Process) -> None:
    print(f"\n| table of {LARGE_ROWS:,} rows | MB before | in use | after its user left |\n" + "|---" * 4 + "|")
    await asyncio.sleep(SETTLING)
    for owner in range(1, LARGE_TABLES + 1):
        before, table = megabytes(server), marked_table(owner, LARGE_ROWS)
        async with visiting(url) as visitor:
            await visitor.open("logistic-regression")
            await visitor.upload(table)
            in_use = megabytes(server)
        await asyncio.sleep(SETTLING)
        print(f"| {owner} | {before:.0f} | {in_use:.0f} | {megabytes(server):.0f} |", flush=True)
    print(f"\nStreamlit still holds {uploaded_bytes(url)} bytes of uploaded files.")


def main() -> None:
    with serving(command=BRIEF_SESSIONS) as server:
        for scene in come_and_go, leave_large_tables:
            asyncio.run(scene(server.url, psutil.Process(server.process.pid)))


if __name__ == "__main__":
    main()
