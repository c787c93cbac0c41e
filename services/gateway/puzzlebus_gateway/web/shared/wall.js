// The wall on a canvas, with the switches for how it is seen. Places are [x, y] in stickers, from the top left of the front.
import { $, ARROWS, button, clamp, el, say } from "./dom.js";
import { _ } from "./language.js";
import { inkOn } from "./stickers.js";
import { choice as symbols, markOf } from "./symbols.js";
import { counted } from "./words.js";

/** Stands for a sticker where a shaped wall has no cube. */
export const GAP = ".";
const PLASTIC = "#181818";
const OUTLINE = "#888888";
const UNSOLVED = "#3a3d44";
const SWITCHES = { plastic: "Plastic", distant: "From a distance", letters: "Letters", ringed: "What gave way" };
const LINE = 0.07; // Of a sticker. Between cubes it is twice that.
const LARGEST_CANVAS = 16_000;
const MOST_PIXELS = 16_000_000; // Safari draws no larger canvas.

/** A line under a pixel wide is drawn fainter, for thinner lines would beat against the screen's pixels. */
function paintPlastic(pen, across, down, scale) {
  pen.fillStyle = PLASTIC;
  for (let line = 0; line <= Math.max(across, down); line++) {
    const width = LINE * scale * (line % 3 ? 1 : 2);
    const pixels = Math.max(1, Math.round(width));
    const at = Math.round(line * scale) - Math.ceil(pixels / 2);
    pen.globalAlpha = Math.min(1, width);
    if (line <= across) pen.fillRect(Math.max(0, at), 0, pixels, pen.canvas.height);
    if (line <= down) pen.fillRect(0, Math.max(0, at), pen.canvas.width, pixels);
  }
  pen.globalAlpha = 1;
}

/** `rows` holds a letter a sticker, or nothing where a cube is not solved yet. `scale` is a sticker's side in pixels. */
export function paint(canvas, rows, palette, { scale, plastic = false, letters = false }) {
  const edge = (stickers) => Math.round(stickers * scale);
  Object.assign(canvas, { width: edge(rows[0].length), height: Math.max(1, edge(rows.length)) });
  const pen = Object.assign(canvas.getContext("2d"), { font: `600 ${scale * 0.75}px sans-serif`, textAlign: "center" });
  rows.forEach((row, y) => [...row].forEach((letter, x) => {
    pen.fillStyle = palette[letter] ?? UNSOLVED;
    pen.fillRect(edge(x), edge(y), edge(x + 1) - edge(x), edge(y + 1) - edge(y));
    if (letters && letter in palette) {
      pen.fillStyle = inkOn(palette[letter]);
      pen.fillText(markOf(letter, letter), (x + 0.5) * scale, (y + 0.78) * scale);
    }
  }));
  if (plastic) paintPlastic(pen, rows[0].length, rows.length, scale);
  pen.fillStyle = plastic ? PLASTIC : OUTLINE;
  if (rows.some((row) => row.includes(GAP))) Object.assign(pen, { strokeStyle: pen.fillStyle, lineWidth: 2 }).strokeRect(0, 0, canvas.width, canvas.height);
  for (let y = 0; y < rows.length; y += 3) {
    for (let x = 0; x < rows[0].length; x += 3) {
      if (rows[y][x] !== GAP) continue;
      const [width, height] = [edge(x + 3) - edge(x), edge(y + 3) - edge(y)];
      pen.clearRect(edge(x), edge(y), width, height);
      // A line along each cube beside the gap shows a white cube on a white page.
      const isCube = (row, column) => (rows[row]?.[column] ?? GAP) !== GAP;
      if (isCube(y, x - 1)) pen.fillRect(edge(x), edge(y), 1, height);
      if (isCube(y, x + 3)) pen.fillRect(edge(x + 3) - 1, edge(y), 1, height);
      if (isCube(y - 1, x)) pen.fillRect(edge(x), edge(y), width, 1);
      if (isCube(y + 3, x)) pen.fillRect(edge(x), edge(y + 3) - 1, width, 1);
    }
  }
  return pen;
}

/** Rows of stickers, as seen from the front, with a wall's `gaps` in them. */
export function withGaps(stickers, gaps = []) {
  const rows = stickers.map((row) => [...row]);
  for (const [row, column] of gaps) {
    for (const line of rows.slice(rows.length - 3 * row, rows.length - 3 * row + 3)) line.fill(GAP, 3 * column - 3, 3 * column);
  }
  return rows;
}

export const cubesIn = ({ columns, rows, gaps = [] }) => columns * rows - gaps.length;

export class Wall {
  canvas = $("#wall");
  #shown = null;
  #isFlipped = false;
  #isDue = false;
  #switches = {};
  #flip = button("Flip to the back", () => {
    this.#isFlipped = !this.#isFlipped;
    this.#draw();
  }, { id: "flip" });

  /** `step` is how many stickers the cursor spans. `onKey(place, isPressed)` hears where the keys take it. */
  constructor(step, onKey) {
    this.step = step;
    $("#view").append(this.#flip, ...Object.entries(SWITCHES).map(([name, text]) => {
      this.#switches[name] = el("input", { type: "checkbox", checked: name === "plastic", onchange: () => this.#draw() });
      return el("label", { className: "check", hidden: name === "ringed" }, this.#switches[name], text);
    }));
    symbols.addEventListener("change", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(this.canvas);
    this.canvas.onkeydown = (event) => {
      const isPressed = event.key === "Enter" || event.key === " ";
      if (!this.#shown || !(isPressed || event.key in ARROWS)) return;
      event.preventDefault();
      const { cursor } = this.#shown;
      const [dx, dy] = (cursor && ARROWS[event.key]) || [0, 0];
      const [x, y] = cursor ?? [0, this.height - 1];
      onKey(this.#snapped(x + dx * step * (this.isFlipped ? -1 : 1), y + dy * step), isPressed);
    };
  }

  get width() { return this.#shown.front[0].length; }
  get height() { return this.#shown.front.length; }
  get isFlipped() { return this.#isFlipped && Boolean(this.#shown?.back); }

  /**
   * The `back` has each sticker straight behind its front one. `marked` has the top left stickers of cubes.
   * `gaveWay` is as a result has it: for each side, columns and rows from its own bottom left.
   */
  show({ front, back, palette, cursor = null, marked = [], gaveWay = {} }) {
    this.#shown = { front, back, palette, cursor, marked, gaveWay };
    this.#switches.ringed.parentElement.hidden = !Object.values(gaveWay).some((places) => places?.length);
    this.canvas.style.setProperty("--aspect", this.width / this.height);
    this.#draw();
  }

  /** The place under a pointer, which may be off the wall. */
  placeOf({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    const across = (clientX - box.left) / box.width;
    return [(this.isFlipped ? 1 - across : across) * this.width, ((clientY - box.top) / box.height) * this.height].map(Math.floor);
  }

  has([x, y]) {
    return x >= 0 && x < this.width && y >= 0 && y < this.height;
  }

  #snapped(x, y) {
    const snap = (value, size) => this.step * Math.floor(clamp(value, 0, size - 1) / this.step);
    return [snap(x, this.width), snap(y, this.height)];
  }

  #draw() {
    if (this.#isDue || !this.#shown) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      this.#render();
    });
  }

  #render() {
    const { front, back, palette, cursor, marked, gaveWay } = this.#shown;
    const [plastic, distant, letters, ringed] = Object.values(this.#switches).map(({ checked }) => checked);
    this.#flip.disabled = !back;
    say(this.#flip, this.isFlipped ? "Flip to the front" : "Flip to the back");
    const rows = this.isFlipped ? back.map((row) => [...row].reverse()) : front;
    // Letters are for those who enlarge the page to read them.
    const onScreen = (devicePixelRatio * this.canvas.clientWidth) / this.width;
    const longest = Math.max(this.width, this.height);
    const scale = Math.min(Math.max(1, onScreen, letters ? Math.min(16, 3000 / longest) : 1), LARGEST_CANVAS / longest, Math.sqrt(MOST_PIXELS / (this.width * this.height)));
    const thickness = Math.min((scale / onScreen) * devicePixelRatio, scale / 8);
    const pen = paint(this.canvas, rows, palette, { scale, plastic, letters: letters && !distant });
    const outline = ([x, y], size, dashes) => {
      const left = this.isFlipped ? this.width - x - size : x;
      for (const [strokeStyle, lineWidth] of [["#000", 3 * thickness], ["#fff", 1.5 * thickness]]) {
        Object.assign(pen, { strokeStyle, lineWidth }).setLineDash(strokeStyle === "#fff" ? dashes : []);
        pen.strokeRect(left * scale, y * scale, size * scale, size * scale);
      }
    };
    const yielded = (ringed && !distant && gaveWay[this.isFlipped ? "back" : "front"]) || [];
    for (const [column, row] of yielded) outline([this.isFlipped ? this.width - column : column - 1, this.height - row], 1, []);
    if (!distant) marked.forEach((place) => outline(place, 3, [3 * thickness, 3 * thickness]));
    if (!distant && cursor) outline(cursor, this.step, []);
    this.canvas.classList.toggle("distant", distant);
    this.canvas.style.setProperty("--blur", `${(0.8 * this.canvas.clientWidth) / this.width}px`);
  }
}

export function describe(wall) {
  const cm = (mm) => (mm / 10).toLocaleString("en", { maximumFractionDigits: 1 });
  const [box, cubes] = [`${wall.columns} × ${wall.rows}`, counted(cubesIn(wall), "cube")];
  return `${wall.gaps ? `${cubes} in a box of ${box}` : `${box} = ${cubes}`}, ${cm(wall.width_mm)} × ${cm(wall.height_mm)} cm.`;
}

export const oldWallWarning = (wall) => "after_wall" in wall
  && _("Each cube's moves fit only the old wall's cube from the same place. Before you take that wall down, read how in the guide.");
