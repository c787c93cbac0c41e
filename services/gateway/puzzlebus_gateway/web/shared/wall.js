// The wall on a canvas. Places are [x, y] in stickers, from the top left of the front.
import { $, ARROWS, clamp, counted } from "./dom.js";
import { inkOn } from "./stickers.js";

const PLASTIC = "#181818";
const UNSOLVED = "#3a3d44";

/** `rows` holds a letter a sticker, or nothing where a cube is not solved yet. */
export function paint(canvas, rows, palette, { scale, plastic = false, letters = false }) {
  Object.assign(canvas, { width: rows[0].length * scale, height: rows.length * scale });
  const pen = canvas.getContext("2d");
  const gap = plastic && scale > 3 ? Math.ceil(scale / 14) : 0;
  Object.assign(pen, { fillStyle: PLASTIC, font: `600 ${scale * 0.75}px sans-serif`, textAlign: "center" });
  pen.fillRect(0, 0, canvas.width, canvas.height);
  rows.forEach((row, y) => [...row].forEach((letter, x) => {
    const [left, top] = [x % 3 ? 0 : gap, y % 3 ? 0 : gap];
    pen.fillStyle = palette[letter] ?? UNSOLVED;
    pen.fillRect(x * scale + left, y * scale + top, scale - gap - left, scale - gap - top);
    if (letters && letter) {
      pen.fillStyle = inkOn(palette[letter]);
      pen.fillText(letter, (x + 0.5) * scale, (y + 0.78) * scale);
    }
  }));
  return pen;
}

export class Wall {
  sides = null; // { front, back }: the back has each sticker straight behind its front one.
  palette = null;
  marked = [];
  cursor = null;
  flipped = false;
  #pending = false;

  /** `step` is how many stickers the cursor spans. `onPick(place, pressed)` hears of it. */
  constructor(step, onPick) {
    Object.assign(this, { step, onPick, canvas: $("#wall") });
    for (const id of ["#plastic", "#distant", "#letters"]) $(id).onchange = () => this.draw();
    $("#flip").onclick = () => {
      this.flipped = !this.flipped;
      this.draw();
    };
    this.canvas.onpointerdown = this.canvas.onpointermove = (event) => {
      if (!this.sides || !(event.buttons & 1)) return;
      const box = this.canvas.getBoundingClientRect();
      const across = (event.clientX - box.left) / box.width;
      this.#pick((this.flipped ? 1 - across : across) * this.width, ((event.clientY - box.top) / box.height) * this.height, true);
    };
    this.canvas.onkeydown = (event) => {
      const pressed = event.key === "Enter" || event.key === " ";
      if (!this.sides || !(pressed || event.key in ARROWS)) return;
      event.preventDefault();
      const [dx, dy] = (this.cursor && ARROWS[event.key]) || [0, 0];
      const [x, y] = this.cursor ?? [0, this.height - 1];
      this.#pick(x + dx * step * (this.flipped ? -1 : 1), y + dy * step, pressed);
    };
  }

  get width() { return this.sides.front[0].length; }
  get height() { return this.sides.front.length; }

  #pick(x, y, pressed) {
    const snap = (value, size) => this.step * Math.floor(clamp(value, 0, size - 1) / this.step);
    this.cursor = [snap(x, this.width), snap(y, this.height)];
    this.onPick(this.cursor, pressed);
    this.draw();
  }

  draw() {
    if (this.#pending || !this.sides) return;
    this.#pending = true;
    requestAnimationFrame(() => {
      this.#pending = false;
      this.#render();
    });
  }

  #render() {
    this.flipped &&= Boolean(this.sides.back);
    $("#flip").disabled = !this.sides.back;
    $("#flip").textContent = this.flipped ? "Flip to the front" : "Flip to the back";
    const rows = this.flipped ? this.sides.back.map((row) => [...row].reverse()) : this.sides.front;
    const scale = clamp(Math.floor(1600 / Math.max(this.width, this.height)), 1, 60);
    const distant = $("#distant").checked;
    const pen = paint(this.canvas, rows, this.palette, { scale, plastic: $("#plastic").checked, letters: $("#letters").checked && !distant });
    const outline = ([x, y], size, dashes) => {
      const left = this.flipped ? this.width - x - size : x;
      for (const [strokeStyle, lineWidth] of [["#000", 8], ["#fff", 4]]) {
        Object.assign(pen, { strokeStyle, lineWidth }).setLineDash(strokeStyle === "#fff" ? dashes : []);
        pen.strokeRect(left * scale, y * scale, size * scale, size * scale);
      }
    };
    for (const place of distant ? [] : this.marked) outline(place, 3, [6, 6]);
    if (this.cursor && !distant) outline(this.cursor, this.step, []);
    this.canvas.classList.toggle("distant", distant);
    this.canvas.style.setProperty("--blur", `${(0.8 * this.canvas.clientWidth) / this.width}px`);
  }
}

export function describe(wall) {
  const [cubes, cm] = [wall.columns * wall.rows, (mm) => (mm / 10).toLocaleString("en", { maximumFractionDigits: 1 })];
  return `${wall.columns} × ${wall.rows} = ${cubes.toLocaleString("en")} cubes, ${cm(wall.width_mm)} × ${cm(wall.height_mm)} cm.`;
}

export function describeEffort(preview, solver) {
  const minutes = Math.ceil(preview.building_seconds / 60);
  const time = minutes < 90 ? counted(minutes, "minute") : counted(Math.round(minutes / 6) / 10, "hour");
  const each = (preview.total_moves / (preview.columns * preview.rows)).toFixed(2);
  const more = solver === "optimal" ? "" : ` The ${solver} solver takes several times as many.`;
  return `${counted(preview.total_moves, "turn")}, ${each} a cube: about ${time} for one beginner.${more}`;
}
