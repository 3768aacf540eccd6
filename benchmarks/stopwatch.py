"""Timing what a user waits for, by the page's own clock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median

from playwright.sync_api import Browser, Page

from .driver import PLAYER


@dataclass(frozen=True)
class Subject:
    """JavaScript that names the run which is painted and playable, or null; and that counts the steps shown."""

    run: str
    count_steps: str


OURS = Subject(
    f"document.querySelector('{PLAYER}')?.dataset.film",
    f"""async (count) => {{
        const player = document.querySelector('{PLAYER}'), timeline = player.querySelector('input[type=range]');
        for (const end = performance.now() + 2500; performance.now() < end; count()) {{
            timeline.value = (timeline.valueAsNumber + 1) % player.dataset.steps;
            timeline.dispatchEvent(new Event('input'));
            await new Promise(requestAnimationFrame);
        }}
    }}""",
)
BASELINE = Subject(
    """((plot) => plot?._transitionData?._frames.length && plot.querySelector('image') && plot._fullLayout.meta)(
        document.querySelector('.js-plotly-plot'))""",
    """async (count) => {
        const plot = document.querySelector('.js-plotly-plot');
        plot.on('plotly_animatingframe', count);
        plot.querySelector('.updatemenu-button').dispatchEvent(new MouseEvent('click', { bubbles: true }));
        await new Promise((done) => setTimeout(done, 2500));
    }""",
)


class Stopwatch:
    def __init__(self, page: Page, subject: Subject) -> None:
        self.page, self.subject, self.received = page, subject, 0
        page.set_default_timeout(60_000)
        page.on("websocket", lambda socket: socket.on("framereceived", self._count))

    def _count(self, frame: bytes | str) -> None:
        self.received += len(frame)

    def open(self, url: str) -> None:
        self.page.goto(url)
        self.page.wait_for_function(self.subject.run)

    def wait_for(self, event: str, action: Callable[[], object]) -> tuple[float, int]:
        """Milliseconds from the DOM event that the action fires until a new run is painted, and the bytes sent."""
        self.page.wait_for_timeout(700)
        self.page.evaluate(
            f"""(event) => {{
                const run = () => {self.subject.run}, before = run();
                window.waited = new Promise((done) => addEventListener(event, ({{ timeStamp }}) => {{
                    const painted = () => setTimeout(() => done(performance.now() - timeStamp));
                    const look = () => run() && run() !== before ? painted() : requestAnimationFrame(look);
                    look();
                    setTimeout(() => done(NaN), 60000);
                }}, {{ once: true, capture: true }}));
            }}""",
            event,
        )
        before = self.received
        action()
        return self.page.evaluate("window.waited"), self.received - before

    def move_slider(self, name: str, moves: int = 7) -> tuple[float, float]:
        """The median wait and bytes over moves to values not seen before, each one stop further down or up."""
        slider = self.page.locator(f'input[type=range][aria-label="{name}"]')
        place, last = int(slider.input_value()), int(slider.get_attribute("max") or 0)
        key, room = ("ArrowLeft", place) if place >= min(moves, last - place) else ("ArrowRight", last - place)
        slider.focus()
        results = [self.wait_for("keydown", lambda: self.page.keyboard.press(key)) for _ in range(min(moves, room))]
        return median(wait for wait, _ in results), median(size for _, size in results)

    def steps_a_second(self) -> float:
        script = f"""async () => {{
            let steps = 0;
            const start = performance.now();
            await ({self.subject.count_steps})(() => steps++);
            return 1000 * steps / (performance.now() - start);
        }}"""
        return float(self.page.evaluate(script))


@contextmanager
def stopwatch(browser: Browser, subject: Subject = OURS) -> Iterator[Stopwatch]:
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        yield Stopwatch(context.new_page(), subject)
