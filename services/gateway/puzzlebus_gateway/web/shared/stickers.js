import { NAMES, PALETTES, SHORT_NAMES } from "/facts.js";
import { turnsOf } from "./cube-model.js";
import { button, el } from "./dom.js";
import { pgettext } from "./language.js";
import { markOf } from "./symbols.js";
import { turnItem } from "./turns.js";
import { counted } from "./words.js";

export { NAMES };
export const LETTERS = Object.keys(NAMES);
export const CLASSIC = PALETTES.classic;

export const nameOf = (letter) => pgettext("word", NAMES[letter]);
export const channelsOf = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

export function inkOn(colour) {
  const [r, g, b] = channelsOf(colour);
  return 0.299 * r + 0.587 * g + 0.114 * b > 115 ? "#000" : "#fff";
}

/** What is no colour's letter is grey, with a question mark. */
export function colour(element, letter, palette = CLASSIC, name = letter) {
  const shade = palette[letter] ?? "#9aa0a8";
  Object.assign(element.style, { background: shade, color: inkOn(shade) });
  const letters = letter in palette ? name : "?";
  const text = markOf(letter, letters);
  Object.assign(element.dataset, { colour: letter, letters });
  if (element.textContent !== text) element.textContent = text;
  return element;
}

/** For those who read no notation, to whom R and B must not be both colours and moves. */
export const named = (element, letter, palette) => colour(element, letter, palette, pgettext("short name of a colour", SHORT_NAMES[letter]));
export const namedFace = (pattern, caption, palette) => face(pattern, caption, palette, named);

export function face(pattern, caption, palette, label = colour) {
  const stickers = [...pattern].map((letter) => label(el("span", { className: "sticker" }), letter, palette));
  const inWords = `${caption}: ${[...pattern].map(nameOf).join(", ")}`;
  return el("figure", {}, el("div", { className: "face", role: "img", "aria-label": inWords }, ...stickers), el("figcaption", {}, caption));
}

/** Fills `box` with a button for each colour. Returns a function that shows which is chosen. */
export function swatches(box, onPick) {
  const buttons = LETTERS.map((letter) => button("", () => onPick(letter), { className: "sticker", "aria-label": NAMES[letter] }));
  box.append(...buttons);
  return (chosen, palette) => LETTERS.forEach((letter, index) => {
    colour(buttons[index], letter, palette).ariaPressed = letter === chosen;
  });
}

const bold = (letter) => el("strong", { "data-of": letter }, nameOf(letter));
/** For a sentence about a grip. */
export const inBold = ({ front, up }) => ({ front: bold(front), up: bold(up) });
export const gripByCentres = ({ front, up }, cube) => [`Hold ${cube} with the `, bold(front), " centre in front and the ", bold(up), " centre on top. "];

export function grip(front, up, cube = "the cube") {
  return [`Hold ${cube} with `, bold(front), " in front and ", bold(up), " on top. "];
}

const KEY = "Keep that grip. Turn the shaded layer along its arrow: a quarter turn, or a half turn where there is a 2.";

/** Everything that a builder needs for one cube. */
export function cubeCard(cube, sides, palette) {
  const turns = turnsOf(cube.moves);
  const then = turns.length ? `Then make ${counted(turns.length, "move")}:` : "It needs no moves.";
  const shown = cube.row ? namedFace : face;
  const old = cube.start && cube.row ? shown(cube.start.front, "On the old wall", palette) : null;
  const hold = cube.start ? gripByCentres(cube.hold, cube.row ? "the old wall's cube" : "your cube") : grip(cube.hold.front, cube.hold.up, "a solved cube");
  return el("div", { className: "stack" },
    el("div", { className: "faces" }, old, shown(cube.front, "Front", palette), sides === 2 && shown(cube.back, "Back", palette)),
    el("p", {}, ...hold, then),
    el("ol", { className: "moves" }, ...turns.map(turnItem)),
    turns.length > 0 && el("p", { className: "soft" }, KEY));
}
