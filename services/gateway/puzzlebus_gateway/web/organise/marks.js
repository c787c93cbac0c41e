// @ts-check
// A photograph of the wall, with a numbered ring on each wrong cube and a cross on each that was not seen.

/** @typedef {[number, number]} Point */
/** @typedef {{ row: number, column: number, outline: Point[] }} Cube */

const PINK = "#ff00c8";
const WIDEST = 1600;

/** @type {(photo: HTMLCanvasElement, result: { wrong: Cube[], not_seen: Cube[] } | null, corners: Point[]) => HTMLCanvasElement} */
export function drawMarks(photo, result, corners) {
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [WIDEST, Math.round((WIDEST * photo.height) / photo.width)];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.drawImage(photo, 0, 0, canvas.width, canvas.height);

  /** Its middle, and how far its corners are from that. @param {Cube} cube */
  function circleOf({ outline }) {
    const [[left, top], , [right, bottom]] = outline.map(([x, y]) => [x * canvas.width, y * canvas.height]);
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

  /** @type {(number: number, x: number, y: number) => void} */
  function label(number, x, y) {
    Object.assign(pen, { fillStyle: PINK }).fill(circle(x, y, 26));
    Object.assign(pen, { fillStyle: "#fff", font: "bold 34px sans-serif", textAlign: "center", textBaseline: "middle" }).fillText(String(number), x, y + 2);
  }

  for (const [x, y, radius] of result?.not_seen.map(circleOf) ?? []) {
    const arm = 0.35 * radius;
    stroke(new Path2D(`M${x - arm} ${y - arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`), "#333", 3);
  }
  const rings = result?.wrong.map(circleOf) ?? [];
  for (const [x, y, radius] of rings) stroke(circle(x, y, 0.9 * radius), PINK, Math.max(3, radius / 10));
  for (const [index, [x, y, radius]] of rings.entries()) label(index + 1, x + 0.65 * radius + 12, y - 0.65 * radius - 12);
  for (const [index, [x, y]] of corners.entries()) label(index + 1, x * canvas.width, y * canvas.height);
  return canvas;
}
