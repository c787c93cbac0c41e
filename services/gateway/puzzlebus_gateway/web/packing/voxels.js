// Cubes in 3D. A cell is [column, row down the page, layer up], which is a left-handed frame:
// so rows run towards the viewer, and a piece is never drawn as its mirror image.
import { svg } from "../shared/dom.js";

const SIDES = [0, 1, 2].flatMap((axis) => [-1, 1].map((sign) => {
  const point = (...parts) => [0, 1, 2].map((k) => parts[(k - axis + 3) % 3]);
  const corners = [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([a, b]) => point(sign / 2, a / 2, b / 2));
  return { normal: point(sign, 0, 0), corners };
}));

export const USUAL_VIEW = { yaw: 0.43, pitch: 0.6 };

/** To [right, down, towards the viewer]. */
export function project([x, y, z], { yaw, pitch }) {
  const [right, near] = [x * Math.cos(yaw) - y * Math.sin(yaw), x * Math.sin(yaw) + y * Math.cos(yaw)];
  return [right, near * Math.sin(pitch) - z * Math.cos(pitch), near * Math.cos(pitch) + z * Math.sin(pitch)];
}

/** `cubes` have a `cell`, a `piece` and a `colour`; one with no colour is an outline. */
export function picture(cubes, view = USUAL_VIEW) {
  const ranges = [0, 1, 2].map((k) => cubes.map(({ cell }) => cell[k])).map((all) => [Math.min(...all), Math.max(...all)]);
  const radius = Math.hypot(...ranges.map(([low, high]) => high - low + 1)) / 2;
  const place = (cell, offset = [0, 0, 0]) => project(cell.map((part, k) => part + offset[k] - (ranges[k][0] + ranges[k][1]) / 2), view);
  const pieceAt = new Map(cubes.map(({ cell, piece }) => [String(cell), piece]));
  const joined = (cube, step) => pieceAt.get(String(cube.cell.map((part, k) => part + step[k]))) === cube.piece;
  const shapes = [];
  for (const cube of cubes.toSorted((a, b) => place(a.cell)[2] - place(b.cell)[2])) {
    for (const { normal, corners } of SIDES) {
      const [right, down, near] = project(normal, view);
      if (near <= 0 || joined(cube, normal)) continue;
      const points = corners.map((corner) => place(cube.cell, corner).slice(0, 2));
      const fill = cube.colour ? `color-mix(in srgb, ${cube.colour} ${Math.round(80 - 20 * down - 12 * right)}%, black)` : "none";
      shapes.push(svg("polygon", { points, fill, stroke: "#8888", "stroke-width": 0.02 }));
      // A heavy line where the piece ends tells neighbours of one colour apart.
      corners.forEach((corner, k) => {
        const outwards = corner.map((part, axis) => part + corners[(k + 1) % 4][axis] - normal[axis]);
        if (!cube.colour || joined(cube, outwards)) return;
        shapes.push(svg("polyline", { points: [points[k], points[(k + 1) % 4]], stroke: "#111", "stroke-width": 0.06, "stroke-linecap": "round" }));
      });
    }
  }
  return svg("svg", { viewBox: `${-radius} ${-radius} ${2 * radius} ${2 * radius}`, "aria-hidden": true }, ...shapes);
}
