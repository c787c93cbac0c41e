// The picture, with its crop box and its focus. Both follow the service's choice until the builder takes hold.
// Boxes are [left, top, width, height] and points are [x, y], in fractions.
import { $, ARROWS, clamp, el } from "../shared/dom.js";

const WHOLE = [0, 0, 1, 1];
const TAP = 6; // A pointer that moves more pixels than this is dragging.
const RING = 14; // The radius of a focus mark.

export class Cropper {
  focus = [];
  #isHeld = false;
  #centre = [0.5, 0.5];
  #shape = 1; // The box's width over its height, in fractions, while the wall's shape is free.
  #pictureAspect = 1;
  #wallAspect = null;

  constructor(onChange) {
    const [area, box] = [$("#cropper"), $("#crop-box")];
    const changed = () => {
      this.#draw();
      onChange();
    };
    let last, isDragging;
    area.onpointerdown = (event) => {
      area.setPointerCapture(event.pointerId);
      [last, isDragging] = [event, false];
    };
    area.onpointermove = (event) => {
      if (!area.hasPointerCapture(event.pointerId)) return;
      const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
      isDragging ||= Math.hypot(dx, dy) > TAP;
      if (!isDragging) return;
      last = event;
      this.#move(dx / area.clientWidth, dy / area.clientHeight);
      changed();
    };
    area.onpointerup = (event) => {
      if (isDragging || event.button !== 0 || !area.hasPointerCapture(event.pointerId)) return;
      const { left, top, width, height } = area.getBoundingClientRect();
      this.#toggleFocus([(event.clientX - left) / width, (event.clientY - top) / height]);
      changed();
    };
    box.onkeydown = (event) => {
      if (event.key in ARROWS) this.#move(...ARROWS[event.key].map((step) => step * 0.02));
      else if (event.key === "Enter") this.#toggleFocus(middle(this.#box()));
      else return;
      event.preventDefault();
      changed();
    };
    $("#zoom").addEventListener("input", () => {
      this.#isHeld = true;
      this.#draw();
    });
    $("#reframe").onclick = () => {
      this.#reset({});
      changed();
    };
  }

  open({ thumbnail, width, height }, options) {
    $("#thumbnail").src = thumbnail;
    this.#pictureAspect = width / height;
    this.#reset(options);
  }

  /** With null, the box keeps the proportions that it has. */
  lockTo(wallAspect) {
    this.#wallAspect = wallAspect;
    this.#draw();
  }

  follow(preview) {
    if (!this.#isHeld) this.#place(preview.crop);
    if (!this.focus.length) mark(preview.focus, false);
    this.#draw();
  }

  /** Nothing until the builder crops, so that the result equals the command line's. */
  get crop() {
    return this.#isHeld ? this.#box() : undefined;
  }

  #reset({ crop, focus = [] }) {
    [this.#isHeld, this.focus] = [Boolean(crop), focus];
    this.#place(crop ?? WHOLE);
    mark(focus, true);
  }

  #place(box) {
    const [, , width, height] = box;
    [this.#centre, this.#shape] = [middle(box), width / height];
    $("#zoom").value = 1 / Math.max(width, height);
  }

  #move(dx, dy) {
    const [x, y] = middle(this.#box());
    [this.#centre, this.#isHeld] = [[x + dx, y + dy], true];
  }

  #toggleFocus([x, y]) {
    const { clientWidth, clientHeight } = $("#cropper");
    const others = this.focus.filter(([a, b]) => Math.hypot((a - x) * clientWidth, (b - y) * clientHeight) > RING);
    const point = [x, y].map((fraction) => Number(clamp(fraction, 0, 1).toFixed(3)));
    this.focus = others.length < this.focus.length ? others : [...others, point];
    mark(this.focus, true);
  }

  #box() {
    const shape = this.#isHeld && this.#wallAspect ? this.#wallAspect / this.#pictureAspect : this.#shape;
    const size = [Math.min(1, shape), Math.min(1, 1 / shape)].map((side) => side / $("#zoom").value);
    return [...size.map((side, axis) => clamp(this.#centre[axis] - side / 2, 0, 1 - side)), ...size];
  }

  #draw() {
    const [left, top, width, height] = this.#box().map(percent);
    Object.assign($("#crop-box").style, { left, top, width, height });
    $("#reframe").disabled = !this.#isHeld && !this.focus.length;
  }
}

const middle = ([left, top, width, height]) => [left + width / 2, top + height / 2];
const percent = (fraction) => `${100 * fraction}%`;

function mark(points, areChosen) {
  $("#marks").replaceChildren(...points.map(([x, y]) => el("span", { style: { left: percent(x), top: percent(y) } })));
  $("#marks").classList.toggle("chosen", areChosen);
}
