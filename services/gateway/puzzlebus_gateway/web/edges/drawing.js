import { svg } from "../shared/dom.js";

const CORNERS = [[0, 0], [10, 0], [10, 10], [0, 10]];
const paint = (colour) => (colour ? `hsl(${colour * 137.5} ${[70, 75, 85][colour % 3]}% ${[84, 73, 63][colour % 3]}%)` : "#999");

/** Each side has its colour's number, and a mismatch a heavy bar. Or each square has its turn to be filled. */
export function board({ colours, order, score, edges }, showOrder) {
  const [squares, bars, last] = [[], [], order.flat().length];
  colours.forEach((row, y) => row.forEach((sides, x) => {
    const transform = `translate(${10 * x} ${10 * y})`;
    const parts = sides.flatMap((colour, side) => {
      const ends = [CORNERS[side], CORNERS[(side + 1) % 4]];
      const facing = [colours[y - 1]?.[x][2], colour, colour, row[x - 1]?.[1]][side] ?? 0;
      if (facing !== colour) bars.push(...[["#000", 1.6], ["red", 0.7]].map(([stroke, width]) => svg("polyline", { class: "mismatch", transform, points: ends, stroke, "stroke-width": width })));
      const [across, down] = [0, 1].map((k) => 2 + 0.3 * (ends[0][k] + ends[1][k]));
      return [svg("polygon", { points: [...ends, [5, 5]], fill: paint(colour) }), svg("text", { x: across, y: down, "font-size": 2.2 }, colour || "")];
    });
    const fill = showOrder ? `hsl(215 80% ${95 - (40 * order[y][x]) / last}%)` : "none";
    const frame = svg("rect", { width: 10, height: 10, fill, stroke: "#222", "stroke-width": 0.2 });
    squares.push(svg("g", { transform }, ...(showOrder ? [frame, svg("text", { x: 5, y: 5, "font-size": 4 }, order[y][x] + 1)] : [...parts, frame])));
  }));
  const viewBox = `0 0 ${10 * colours[0].length} ${10 * colours.length}`;
  return svg("svg", { viewBox, role: "img", "aria-label": `A board with ${edges - score} mismatches` }, ...squares, ...bars);
}

/** Scores as steps over time, from [seconds, score] pairs. */
export function chart(points) {
  const [low, [seconds, high]] = [points[0][1], points.at(-1)];
  const place = (time, score) => [40 + (350 * time) / seconds, 95 - (85 * (score - low)) / (high - low || 1)];
  const steps = points.flatMap(([time, score], k) => [place(time, points[k - 1]?.[1] ?? score), place(time, score)]);
  const label = (x, y, text) => svg("text", { x, y, "text-anchor": "end" }, text);
  return svg("svg", { viewBox: "0 0 400 120", role: "img", "aria-label": `The score rose from ${low} to ${high}` },
    svg("polyline", { points: steps }), label(30, 99, low), label(30, 14, high > low ? high : ""), label(50, 115, "0 s"), label(395, 115, `${seconds.toFixed(0)} s`));
}
