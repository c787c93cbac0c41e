// A wall's picture as it goes up, with a veil over each cube that is not placed yet.
import { range } from "./dom.js";
import { GAP, paint } from "./wall.js";

/** Much more than the screen has would be scaled down with uneven lines. */
const PIXELS = Math.min(1600, devicePixelRatio * Math.min(screen.width, screen.height));
const pictures = new WeakMap();

function pictureOf({ cubes, columns, rows, palette }) {
  const stickers = range(3 * rows).map(() => Array(3 * columns).fill(GAP));
  for (const { row, column, front } of cubes) {
    [...front].forEach((letter, index) => (stickers[3 * (rows - row) + Math.floor(index / 3)][3 * (column - 1) + (index % 3)] = letter));
  }
  const longest = 3 * Math.max(columns, rows);
  const scale = longest > PIXELS ? Math.min(1, 16_000 / longest) : Math.min(60, Math.floor(PIXELS / longest));
  return paint(document.createElement("canvas"), stickers, palette, { scale, plastic: true }).canvas;
}

/** `veil` is a colour. The `ringed` cubes get an outline. */
export function drawGrowing(canvas, wall, placed, { veil, ringed = [] }) {
  if (!pictures.has(wall)) pictures.set(wall, pictureOf(wall));
  const picture = pictures.get(wall);
  const pen = Object.assign(canvas, { width: picture.width, height: picture.height }).getContext("2d");
  const side = picture.width / wall.columns;
  const box = ({ row, column }) => [side * (column - 1), side * (wall.rows - row), side, side];
  pen.drawImage(picture, 0, 0);
  pen.fillStyle = veil;
  wall.cubes.forEach((cube, index) => placed.has(index) || pen.fillRect(...box(cube)));
  Object.assign(pen, { strokeStyle: "#ff00c8", lineWidth: Math.max(2, side / 10) });
  for (const index of ringed) pen.strokeRect(...box(wall.cubes[index]));
  canvas.style.setProperty("--aspect", wall.columns / wall.rows);
}
