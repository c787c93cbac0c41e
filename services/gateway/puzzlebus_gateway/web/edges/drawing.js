import { range, svg } from "../shared/dom.js";
import { counted } from "../shared/words.js";

// A piece is 10 wide.
const [NORTH, EAST, SOUTH, WEST] = range(4);
const CORNERS = [[0, 0], [10, 0], [10, 10], [0, 10]];
const endsOf = (side) => [CORNERS[side], CORNERS[(side + 1) % 4]];
const shade = (colour) => (colour ? `hsl(${colour * 137.5} ${[70, 75, 85][colour % 3]}% ${[84, 73, 63][colour % 3]}%)` : "#999");
const outline = (fill) => svg("rect", { width: 10, height: 10, fill, stroke: "#222", "stroke-width": 0.2 });
const at = (x, y, ...shapes) => svg("g", { transform: `translate(${x} ${y})` }, ...shapes);

const isAColour = (name) => /^[a-z]+$/i.test(name) && CSS.supports("color", name);

/** A word runs along its side, and is as small as it must be. */
function lettering(name, x, y, side) {
  const word = name.slice(0, 12);
  const turn = word.length > 2 && side % 2 ? -90 : 0;
  return svg("text", { x, y, "font-size": Math.min(2.2, 7.5 / word.length), transform: `rotate(${turn} ${x} ${y})` }, word);
}

function badge(id) {
  const size = Math.min(2.1, 5 / String(id).length);
  return [svg("circle", { cx: 5, cy: 5, r: 1.9, fill: "#fff", stroke: "#222", "stroke-width": 0.1 }), svg("text", { class: "id", x: 5, y: 5, "font-size": size }, id)];
}

/** Each side has its colour's number too, or its name. */
function piece(id, sides, names, halves) {
  const triangles = sides.flatMap((colour, side) => {
    const [from, to] = endsOf(side);
    const [x, y] = [0, 1].map((axis) => 1.5 + 0.35 * (from[axis] + to[axis]));
    const name = colour ? names?.[colour] ?? String(colour) : "";
    const fill = isAColour(name) ? `color-mix(in srgb, ${name} 60%, white)` : shade(halves ? Math.ceil(colour / 2) : colour);
    return [svg("polygon", { points: [from, to, [5, 5]], fill }), lettering(name, x, y, side)];
  });
  return [...triangles, outline("none"), ...badge(id)];
}

function turnToFill(turn, last) {
  const lightness = 95 - (40 * turn) / last;
  return [outline(`hsl(215 80% ${lightness}%)`), svg("text", { x: 5, y: 5, "font-size": 4 }, turn + 1)];
}

/** A heavy bar on a square's north and west, where they differ from the side that they face. */
function mismatches(colours, x, y, halves) {
  const [north, , , west] = colours[y][x].map((colour) => (halves ? colour + (colour % 2 ? 1 : -1) : colour));
  const sides = [];
  if (y > 0 && north !== colours[y - 1][x][SOUTH]) sides.push(NORTH);
  if (x > 0 && west !== colours[y][x - 1][EAST]) sides.push(WEST);
  return sides.flatMap((side) => [["#000", 1.6], ["red", 0.7]].map(([stroke, width]) =>
    svg("polyline", { class: "mismatch", points: endsOf(side), stroke, "stroke-width": width })));
}

/** As clues name the squares. */
const coordinates = (width, height) => svg("g", { "font-size": 3.5, fill: "currentColor" },
  ...range(width).map((x) => svg("text", { x: 10 * x + 5, y: -3 }, x + 1)),
  ...range(height).map((y) => svg("text", { x: -3, y: 10 * y + 5 }, String.fromCharCode(65 + y))));

export function board({ board: placed, colours, colour_names, halves, order, score, edges }, showOrder) {
  const everySquare = (shapes) => colours.flatMap((row, y) => row.map((_, x) => at(10 * x, 10 * y, ...shapes(x, y))));
  const [width, height] = [colours[0].length, colours.length];
  const squares = everySquare((x, y) => (showOrder ? turnToFill(order[y][x], width * height) : piece(placed[y][x][0], colours[y][x], colour_names, halves)));
  const label = `A board on which ${score} of ${edges} edges match`;
  return svg("svg", { viewBox: `-6 -6 ${10 * width + 7} ${10 * height + 7}`, role: "img", "aria-label": label },
    ...squares, ...everySquare((x, y) => mismatches(colours, x, y, halves)), coordinates(width, height));
}

/** Apart from each other, so that nobody takes them for a board. */
export function loosePieces({ width, height, pieces, ids, colour_names, halves }) {
  const laidOut = pieces.map((sides, index) => at(12 * (index % width) + 1, 12 * Math.floor(index / width) + 1, ...piece(ids[index], sides, colour_names, halves)));
  return svg("svg", { viewBox: `0 0 ${12 * width} ${12 * height}`, role: "img", "aria-label": counted(pieces.length, "loose piece") }, ...laidOut);
}

/** Scores as steps over time, from [seconds, score] pairs. */
export function chart(points) {
  const [low, [seconds, high]] = [points[0][1], points.at(-1)];
  const place = (time, score) => [40 + (350 * time) / (seconds || 1), 95 - (85 * (score - low)) / (high - low || 1)];
  const steps = points.flatMap(([time, score], k) => [place(time, points[k - 1]?.[1] ?? score), place(time, score)]);
  const label = (x, y, text) => svg("text", { x, y, "text-anchor": "end" }, text);
  return svg("svg", { viewBox: "0 0 400 120", role: "img", "aria-label": `The score rose from ${low} to ${high}` },
    svg("polyline", { points: steps }),
    label(30, 99, low), label(30, 14, high > low ? high : ""),
    label(50, 115, "0 s"), label(395, 115, `${seconds.toFixed(0)} s`));
}
