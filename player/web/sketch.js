// Drawing points on a plot: add, spray, move, erase, undo, clear. Each release sends the whole drawing.

import { fill, h } from "./dom.js";
import { resolve } from "./film.js";
import { itemAt, paintLayer } from "./marks.js";
import { swatch } from "./panel.js";
import { position } from "./pointer.js";

const TOOLS = ["add", "spray", "move", "erase"];
const SPRAY = { radius: 22, every: 7, atOnce: 5 };
const ERASER = 14;

export class Sketcher {
  active = false;
  tool = "add";
  brush = 0;
  history = [];

  constructor(view) {
    this.view = view;
    this.toggle = h("button", { class: "fs-tool", onclick: () => (this.#set({ active: !this.active }), view.player.show(view.player.cursor)) });
    this.bar = h("div", { class: "fs-sketch", role: "toolbar" });
    view.head.append(this.toggle);
    view.head.after(this.bar);
  }

  load(sketch) {
    this.sketch = sketch;
    this.toggle.hidden = !sketch;
    const { story, drawing } = this.view.player;
    if (story !== this.story && !drawing) this.history = [];
    this.story = story;
    // A film that an earlier stroke asked for must not undo the strokes made since.
    if (sketch && !this.stroking && (!this.edited || !drawing || sketch.x.length === this.points.length)) {
      this.points = Array.from(sketch.x, (x, i) => [x, sketch.y[i], sketch.label[i]]);
      this.edited = false;
    }
    if (sketch && this.brush >= sketch.classes.length) this.brush = 0;
    this.#set({ active: Boolean(sketch) && (this.active || !sketch.x.length) });
  }

  #set(changes) {
    Object.assign(this, changes);
    const { theme, film } = this.view.player;
    const { labels } = film;
    const button = (name, pressed, onclick, ...content) =>
      h("button", { class: "fs-tool", name, "aria-pressed": pressed, onclick }, ...content);
    this.toggle.textContent = this.bar.ariaLabel = labels.draw;
    this.toggle.ariaPressed = this.active;
    this.bar.hidden = !this.active;
    if (!this.active) return;
    const focused = this.bar.contains(document.activeElement) && document.activeElement.name;
    const brushes = this.sketch.classes.map((name, brush) =>
      button(`class ${brush}`, brush === this.brush, () => this.#set({ brush }), swatch({ color: brush, shape: brush, mark: "point" }, theme), name));
    this.bar.replaceChildren(
      ...TOOLS.map((tool) => button(tool, tool === this.tool, () => this.#set({ tool }), labels[tool])),
      h("span", { role: "group", "aria-label": labels.brush }, ...brushes),
      button("undo", undefined, () => this.history.length && this.#send(this.history.pop()), labels.undo),
      button("clear", undefined, () => (this.history.push(this.points), this.#send([])), labels.clear),
      h("span", { role: "status" }, this.points.length >= this.sketch.limit ? fill(labels.full, this.sketch) : ""),
    );
    if (focused) this.bar.querySelector(`[name="${focused}"]`).focus();
  }

  #send(points) {
    this.#set({ points, edited: true });
    this.view.draw();
    if (points.length <= this.sketch.limit) this.view.player.send({ drawing: points, limits: [this.view.panel.x, this.view.panel.y].map((axis) => [...axis.range]) });
  }

  #layer() {
    const [x, y, label] = [0, 1, 2].map((column) => this.points.map((point) => point[column]));
    return resolve({ kind: "Points", x, y, color: label, shape: label, size: 8, since: 0, opacity: 1 }, { step: 0 });
  }

  /** Until the refit arrives, the drawing stands in for the film's own points. */
  hides(layer) {
    return this.edited && layer.kind !== "Regions" && layer.kind !== "Heat" && layer.kind !== "Line";
  }

  paint(pen, frame, theme) {
    if (this.edited) paintLayer(pen, this.#layer(), frame, theme);
  }

  stroke(start, reach) {
    const { view, tool } = this;
    const before = this.points;
    const [left, top, width, height] = view.frame.box;
    const inside = ([x, y]) => x > left && x < left + width && y > top && y < top + height;
    const add = (pixel) => inside(pixel) && this.points.length < this.sketch.limit && this.points.push([...position(view.frame, pixel), this.brush]);
    const scatter = ([x, y]) => {
      const [angle, radius] = [2 * Math.PI * Math.random(), SPRAY.radius * Math.sqrt(Math.random())];
      add([x + radius * Math.cos(angle), y + radius * Math.sin(angle)]);
    };
    const held = tool === "move" ? itemAt(this.#layer(), view.frame, ...start, reach) : -1;
    let last = start;
    const move = (pixel) => {
      if (tool === "spray" && Math.hypot(pixel[0] - last[0], pixel[1] - last[1]) > SPRAY.every) scatter((last = pixel));
      if (held >= 0 && pixel !== start && inside(pixel)) this.points[held] = [...position(view.frame, pixel), this.points[held][2]];
      if (tool === "erase") this.points = this.points.filter(([x, y]) => Math.hypot(view.frame.x(x) - pixel[0], view.frame.y(y) - pixel[1]) > ERASER);
      view.draw();
    };
    const wasEdited = this.edited;
    Object.assign(this, { points: [...before], edited: true, stroking: true });
    if (tool === "add") add(start);
    if (tool === "spray") for (let i = 0; i < SPRAY.atOnce; i++) scatter(start);
    move(start);
    const end = () => {
      this.stroking = false;
      if (String(before) === String(this.points)) return this.#set({ edited: wasEdited }), view.draw();
      this.history.push(before);
      this.#send(this.points);
    };
    return { move, end };
  }
}
