"""Other waits in Chromium: a first visit to a cold server, an upload, a sweep and a comparison."""

import secrets
import time
from io import BytesIO
from pathlib import Path
from statistics import median
from tempfile import NamedTemporaryFile

import numpy as np
import pandas as pd
from playwright.sync_api import Browser

from .driver import PLAYER, chromium, serving
from .reference import REFERENCE
from .stopwatch import Stopwatch, stopwatch


def first_visit(browser: Browser, script: str, path: str, ready: str) -> tuple[float, float]:
    """Seconds until it shows: from starting the server, and from opening the link as soon as the server answers."""
    with browser.new_context() as context:
        page, started = context.new_page(), time.perf_counter()
        with serving(script) as server:
            opened = time.perf_counter()
            page.goto(f"{server.url}/{path}", wait_until="commit")
            page.wait_for_function(f"document.querySelector('{ready}')")
            return time.perf_counter() - started, time.perf_counter() - opened


def upload(watch: Stopwatch, rows: int) -> tuple[float, float]:
    """Milliseconds from choosing a file of 20 columns to its run, and those of pandas.read_csv."""
    X = np.random.default_rng().normal(size=(rows, 19)).round(4)
    frame = pd.DataFrame(X).add_prefix("x").assign(label=np.where(X[:, 3] + X[:, 7] ** 2 > 1, "yes", "no"))
    content = frame.to_csv(index=False).encode()
    start = time.perf_counter()
    pd.read_csv(BytesIO(content))
    theirs = time.perf_counter() - start
    with NamedTemporaryFile(suffix=".csv") as file:
        Path(file.name).write_bytes(content)
        return watch.wait_for("change", lambda: watch.page.locator("input[type=file]").set_input_files(file.name))[
            0
        ], 1000 * theirs


def main() -> None:
    with chromium() as browser:
        visits = [
            (
                first_visit(browser, "app.py", "logistic-regression", f"{PLAYER}[data-film]"),
                first_visit(browser, "benchmarks/one_chart.py", "", ".js-plotly-plot .point"),
            )
            for _ in range(3)
        ]
        for since, ours, theirs in zip(
            ["the command", "the server's first answer"], *np.median(visits, axis=0), strict=True
        ):
            print(f"first visit, from {since}: {ours:.2f} s, {ours / theirs:.2f}× an app with one chart")

        with serving() as server, stopwatch(browser) as watch:
            seed = f"seed={secrets.randbelow(10**6)}"
            watch.open(f"{server.url}/{REFERENCE}&{seed}")
            built_in = watch.move_slider("Learning rate")[0]
            sweep = watch.wait_for("click", watch.page.locator(".st-key-sweep-C button").click)[0]
            print(
                f"sweep of 18 values: {sweep:.0f} ms, {sweep / built_in:.1f}× one run; {watch.steps_a_second():.0f} values/s"
            )

            watch.open(
                f"{server.url}/compare?dataset=moons&a=logistic-regression&b=svm&c=knn&d=decision-tree&step=0&{seed}"
            )
            watch.page.get_by_text("Data settings").click()
            four = watch.move_slider("Noise", 4)[0]
            print(
                f"comparison of 4 runs: {four:.0f} ms, {four / built_in:.1f}× one run; {watch.steps_a_second():.0f} steps/s"
            )

            watch.open(f"{server.url}/{REFERENCE}&{seed}")
            for rows in 10_000, 100_000, 300_000:
                waits = []
                for _ in range(3):
                    waits.append(upload(watch, rows))
                    watch.page.keyboard.press("End")
                ours, theirs = map(median, zip(*waits, strict=True))
                allowed = 3 * theirs + built_in
                print(f"upload of {rows:,} × 20: {ours:.0f} ms, {ours / allowed:.2f}× (3 × read_csv + a built-in run)")


if __name__ == "__main__":
    main()
