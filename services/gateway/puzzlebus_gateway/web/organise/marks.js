// @ts-check
// A photograph of the wall, with a numbered ring on each wrong cube and a cross on each that was not seen.
import { clamp } from "../shared/dom.js";

/** @typedef {[number, number]} Point */
/** @typedef {{ row: number, column: number, outline: Point[] }} Cube */

const PINK = "#ff00c8";
const WIDEST = 1600;
const LABEL = 26; // Its radius, unless the cubes are small.

/** @type {(photo: HTMLCanvasElement, result: { wrong: Cube[], not_seen: Cube[] } | null, corners: Point[]) => HTMLCanvasElement} */
export function drawMarks(photo, result, corners) {
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [WIDEST, Math.round((WIDEST * photo.height) / photo.width)];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.drawImage(photo, 0, 0, canvas.width, canvas.height);

  /** @param {Cube} cube */
  const cornersOf = ({ outline }) => outline.map(([x, y]) => [x * canvas.width, y * canvas.height]);

  /** Its middle, and how far its corners are from that. @param {Cube} cube */
  function circleOf(cube) {
    const [[left, top], , [right, bottom]] = cornersOf(cube);
    return [(left + right) / 2, (top + bottom) / 2, Math.hypot(right - left, bottom - top) / 2];
  }

  /** Light under dark, so that it shows on any colour. @type {(path: Path2D, ink: string, width: number) => void} */
  function stroke(path, ink, width) {
    Object.assign(pen, { strokeStyle: "#fff", lineWidth: 2 * width }).stroke(path);
    Object.assign(pen, { strokeStyle: ink, lineWidth: width }).stroke(path);
  }

  /** @type {(x: number, y: number, radius: number) => Path2D} */
  function circle(x, y, radius) {
    const path = new Path2D();
    path.arc(x, y, radius, 0, 2 * Math.PI);
    return path;
  }

  /** @type {(number: number, across: number, down: number, radius: number) => void} */
  function label(number, across, down, radius) {
    const [x, y] = [clamp(across, radius, canvas.width - radius), clamp(down, radius, canvas.height - radius)];
    Object.assign(pen, { fillStyle: PINK }).fill(circle(x, y, radius));
    Object.assign(pen, { fillStyle: "#fff", font: `bold ${1.3 * radius}px sans-serif`, textAlign: "center", textBaseline: "middle" }).fillText(String(number), x, y + 2);
  }

  for (const [x, y, radius] of result?.not_seen.map(circleOf) ?? []) {
    const arm = 0.4 * radius;
    stroke(new Path2D(`M${x - arm} ${y - arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`), "#333", Math.max(3, radius / 9));
  }
  // A ring lies on the cube's own edges, where it hides no sticker.
  pen.lineJoin = "round";
  for (const cube of result?.wrong ?? []) stroke(new Path2D(`M${cornersOf(cube).join("L")}Z`), PINK, Math.max(3, circleOf(cube)[2] / 10));
  for (const [index, cube] of result?.wrong.entries() ?? []) {
    const [x, y] = cornersOf(cube).reduce((best, each) => (each[0] - each[1] > best[0] - best[1] ? each : best));
    label(index + 1, x, y, clamp(circleOf(cube)[2] / 2.5, 16, LABEL));
  }
  for (const [index, [x, y]] of corners.entries()) label(index + 1, x * canvas.width, y * canvas.height, LABEL);
  return canvas;
}
