// Time: the buttons, the timeline, the keys, and the clock that moves the cursor from step to step.

import { h, icon, setLabel, setText } from "./dom.js";

const SPEEDS = [0.02, 0.1, 0.25, 0.5, 1, 2, 4];
const LONGEST_GLIDE = 600; // Milliseconds.
const SLOW = 20; // Steps a second below which movement is tweened.
const ICONS = { play: "M8 5v14l11-7z", pause: "M6 5h4v14H6zM14 5h4v14h-4z", previous: "M6 6h2v12H6zM18 6v12l-9-6z", next: "M16 6h2v12h-2zM6 6v12l9-6z" };

export const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export class Transport {
  step = 0;
  playing = false;

  constructor(player) {
    this.player = player;
    this.playButton = h("button", { class: "fs-play", onclick: () => this.toggle() }, icon(ICONS.play), icon(ICONS.pause));
    this.previous = h("button", { onclick: () => this.nudge(-1) }, icon(ICONS.previous));
    this.next = h("button", { onclick: () => this.nudge(1) }, icon(ICONS.next));
    this.timeline = h("input", { type: "range", min: 0, step: 1, value: 0, oninput: () => this.go(this.timeline.valueAsNumber) });
    this.counter = h("span", { class: "fs-counter" });
    this.speed = h("select", {}, ...SPEEDS.map((speed) => new Option(`${speed}×`, speed, speed === 1, speed === 1)));
    this.element = h("div", { class: "fs-transport" }, this.playButton, this.previous, this.next, this.timeline, this.counter, this.speed);
  }

  load({ captions, labels, pace }, step) {
    this.last = this.timeline.max = captions.length - 1;
    // Long runs play at the display's rate; short ones take about ten seconds.
    this.pace = pace ?? (captions.length > 120 ? 60 : Math.max(0.8, captions.length / 10));
    this.step = this.from = Math.max(0, Math.min(step, this.last));
    for (const name of ["previous", "next", "timeline", "speed"]) setLabel(this[name], labels[name]);
  }

  /** Shows where the cursor is. */
  paint() {
    const { labels, captions } = this.player.film;
    setLabel(this.playButton, this.playing ? labels.pause : labels.play);
    this.playButton.classList.toggle("fs-playing", this.playing);
    this.timeline.value = this.step;
    if (!this.playing) this.timeline.ariaValueText = captions[this.step].title;
    setText(this.counter, `${this.step} / ${this.last}`);
  }

  /** Stops and shows a step at once. */
  go(step) {
    cancelAnimationFrame(this.request);
    this.playing = false;
    this.step = this.from = Math.max(0, Math.min(step, this.last));
    this.player.show({ step: this.step });
  }

  nudge(by) {
    const target = Math.max(0, Math.min(this.step + by, this.last));
    if (by > 0 && this.player.narration.asksBefore(target)) return this.go(this.step);
    this.playing = false;
    this.#glideTo(target, performance.now(), this.pace < SLOW ? 350 : 0);
    this.#run();
  }

  toggle() {
    if (this.playing) return this.go(this.step);
    if (this.step === this.last) this.step = this.from = 0;
    this.playing = this.last > 0;
    this.due = performance.now() + Math.min(1000 / this.pace, 400);
    this.#run();
  }

  #glideTo(step, now, duration) {
    [this.from, this.step] = [this.step, step];
    this.glide = { start: now, duration: calm() ? 0 : duration };
  }

  #run = (now = performance.now()) => {
    cancelAnimationFrame(this.request);
    const rate = this.pace * this.speed.value;
    // A few milliseconds of slack keep a rate equal to the display's from missing frames.
    if (this.playing && now >= this.due - 4) {
      let target = this.step;
      for (let steps = Math.max(1, Math.round(rate / 60)); steps && target < this.last; steps--) {
        if (this.player.narration.asksBefore(target + 1)) return this.go(target);
        target++;
      }
      this.#glideTo(target, now, rate < SLOW ? Math.min(1000 / rate, LONGEST_GLIDE) : 0);
      this.due = Math.max(this.due + 1000 / rate, now);
      this.playing = target < this.last;
    }
    const share = this.glide?.duration && this.from !== this.step ? Math.max(0, now - this.glide.start) / this.glide.duration : 1;
    const mix = share >= 1 ? 1 : rate > 3 ? share : share * share * (3 - 2 * share);
    const { cursor } = this.player;
    if (!this.playing || cursor.step !== this.step || cursor.mix !== mix) this.player.show({ step: this.step, from: this.from, mix });
    if (this.playing || mix < 1) this.request = requestAnimationFrame(this.#run);
  };

  press(event) {
    const actions = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.nudge(-1),
      ArrowRight: () => this.nudge(1),
      Home: () => this.go(0),
      End: () => this.go(this.last),
    };
    const { target, key } = event;
    const control = target.closest("input, textarea, select, button, a, summary, [role=slider], [role=grid], [role=dialog], [role=option], [role=tab], [contenteditable]");
    const ours = this.player.root.contains(control) && !control.matches("select");
    if (!actions[key] || event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    if (control && (!ours || (key === " " && control.matches("button")))) return;
    event.preventDefault();
    actions[key]();
  }
}
