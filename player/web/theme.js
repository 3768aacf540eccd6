// The film's palette in the page's theme, and markers drawn once to be stamped many times.

export const [INK, MUTED, FAINT, PAPER, ACCENT] = [20, 21, 22, 23, 24];
export const FIRST_RAMP = 32;

export class Theme {
  #sprites = new Map();

  constructor({ themes, shapes, rampSize }, name, page) {
    Object.assign(this, { name, font: getComputedStyle(page).fontFamily, shapes, rampSize, rgb: themes[name] });
    this.css = this.rgb.map((channels) => `rgb(${channels})`);
    this.css[PAPER] = backgroundOf(page.parentElement) ?? this.css[PAPER];
  }

  ramp(first) {
    return this.css.slice(first, first + this.rampSize);
  }

  /** A square canvas, in device pixels, with the marker at its centre. */
  sprite(color, shape, size, hollow, outlined, ratio) {
    const quarters = Math.min(Math.round(size * ratio * 4), 2047);
    const key = (((quarters * 256 + color) * 32 + shape) * 4 + (hollow ? 2 : 0) + (outlined ? 1 : 0)) * 8 + ratio;
    let canvas = this.#sprites.get(key);
    if (canvas) return canvas;
    canvas = document.createElement("canvas");
    const radius = quarters / 8;
    canvas.width = canvas.height = 2 * Math.ceil(radius * (shape ? 1.6 : 1) + 1.5 * ratio);
    const pen = canvas.getContext("2d", { willReadFrequently: true });
    pen.translate(canvas.width / 2, canvas.height / 2);
    if (shape) for (const [x, y] of this.shapes[shape % this.shapes.length]) pen.lineTo(x * radius, y * radius);
    else pen.arc(0, 0, radius, 0, 2 * Math.PI);
    pen.closePath();
    pen.lineJoin = "round";
    pen.fillStyle = this.css[color];
    if (!hollow) pen.fill();
    pen.strokeStyle = this.css[hollow ? color : outlined ? INK : PAPER];
    pen.lineWidth = ratio * (outlined ? 2 : hollow ? Math.min(1.5, size / 4) : Math.min(0.7, size / 12));
    pen.stroke();
    canvas.side = canvas.width; // Reading `width` asks the DOM, which is slow for thousands of markers.
    this.#sprites.set(key, canvas);
    return canvas;
  }
}

function backgroundOf(element) {
  const color = element && getComputedStyle(element).backgroundColor;
  return color?.startsWith("rgba") ? backgroundOf(element.parentElement) : color;
}

export function themeName(element) {
  const [red, green, blue] = getComputedStyle(element).color.match(/[\d.]+/g).map(Number);
  return red + green + blue > 384 ? "dark" : "light";
}
