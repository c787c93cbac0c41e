import { NAMES, OPPOSITE, PALETTES } from "/facts.js";
import { counted, el } from "./dom.js";

export { NAMES, OPPOSITE };
export const CLASSIC = PALETTES.classic;

export function inkOn(colour) {
  const [r, g, b] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.299 * r + 0.587 * g + 0.114 * b > 115 ? "#000" : "#fff";
}

export function colour(element, letter, palette = CLASSIC) {
  Object.assign(element.style, { background: palette[letter], color: inkOn(palette[letter]) });
  element.textContent = letter;
  return element;
}

export function face(pattern, caption, palette) {
  const stickers = [...pattern].map((letter) => colour(el("span", { className: "sticker" }), letter, palette));
  const label = `${caption}: ${[...pattern].map((letter) => NAMES[letter]).join(", ")}`;
  return el("figure", {}, el("div", { className: "face", role: "img", "aria-label": label }, ...stickers), el("figcaption", {}, caption));
}

/** Fills `box` with a button for each colour; the returned brush holds the chosen one. */
export function swatches(box, palette = CLASSIC, brush = { letter: "W" }) {
  box.replaceChildren(...Object.entries(NAMES).map(([letter, name]) => {
    const onclick = () => {
      brush.letter = letter;
      for (const button of box.children) button.ariaPressed = button.textContent === letter;
    };
    const properties = { type: "button", className: "sticker", "aria-label": name, "aria-pressed": letter === brush.letter, onclick };
    return colour(el("button", properties), letter, palette);
  }));
  return brush;
}

/** Everything that a builder needs for one cube. */
export function cubeCard(cube, sides, palette) {
  const moves = cube.moves.split(" ").filter(Boolean);
  const bold = (letter) => el("strong", {}, NAMES[letter]);
  return el("div", { className: "stack" },
    el("div", { className: "faces" }, face(cube.front, "Front", palette), sides === 2 && face(cube.back, "Back", palette)),
    el("p", {}, "Hold a solved cube with ", bold(cube.hold.front), " in front and ", bold(cube.hold.up), " on top. ",
      moves.length ? `Then make ${counted(moves.length, "move")}:` : "It needs no moves."),
    el("ol", { className: "moves" }, ...moves.map((move) => el("li", {}, move))),
    el("p", { className: "soft" }, "R right, L left, U top, D bottom, F front, B back: a quarter turn clockwise, looking at that face. ' is anticlockwise, and 2 a half turn."));
}
