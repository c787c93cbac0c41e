// A crop box that keeps the wall's proportions. Boxes are [left, top, width, height], in fractions.
import { $, ARROWS, clamp } from "../shared/dom.js";

export class Cropper {
  centre = [0.5, 0.5];
  #pictureAspect = 1;
  #wallAspect = null;

  constructor(onChange) {
    const box = $("#crop-box");
    const move = (dx, dy) => {
      const [left, top, width, height] = this.#box();
      this.centre = [left + width / 2 + dx, top + height / 2 + dy];
      this.draw();
      onChange();
    };
    let last;
    box.onpointerdown = (event) => {
      box.setPointerCapture(event.pointerId);
      last = event;
    };
    box.onpointermove = (event) => {
      if (!box.hasPointerCapture(event.pointerId)) return;
      const { clientWidth, clientHeight } = $("#cropper");
      move((event.clientX - last.clientX) / clientWidth, (event.clientY - last.clientY) / clientHeight);
      last = event;
    };
    box.onkeydown = (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      move(...ARROWS[event.key].map((step) => step * 0.02));
    };
    $("#zoom").addEventListener("input", () => this.draw());
  }

  open({ thumbnail, width, height }, crop) {
    const [left, top, across, down] = crop ?? [0, 0, 1, 1];
    $("#thumbnail").src = thumbnail;
    $("#zoom").value = 1 / Math.max(across, down);
    this.centre = [left + across / 2, top + down / 2];
    this.#pictureAspect = width / height;
  }

  /** With null, the box has the picture's own proportions. */
  lockTo(wallAspect) {
    this.#wallAspect = wallAspect;
    this.draw();
  }

  #box() {
    const ratio = (this.#wallAspect ?? this.#pictureAspect) / this.#pictureAspect;
    const size = [Math.min(1, ratio), Math.min(1, 1 / ratio)].map((side) => side / $("#zoom").value);
    return [...size.map((side, axis) => clamp(this.centre[axis] - side / 2, 0, 1 - side)), ...size];
  }

  /** Nothing until the builder crops, so that the result equals the command line's. */
  get crop() {
    const untouched = Number($("#zoom").value) === 1 && this.centre.every((at) => at === 0.5);
    return untouched ? undefined : this.#box();
  }

  draw() {
    const [left, top, width, height] = this.#box().map((fraction) => `${100 * fraction}%`);
    Object.assign($("#crop-box").style, { left, top, width, height });
  }
}
