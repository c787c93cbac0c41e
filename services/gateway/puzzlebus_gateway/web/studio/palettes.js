// The builder's stickers: each colour's shade, and the colours to leave out. The browser keeps them under names,
// as a list of [name, shades, without]. An entry of the first release has no `without`.
import { PALETTES } from "/facts.js";
import { $, el, fill, same, say } from "../shared/dom.js";
import * as own from "../shared/own.js";
import { state, update } from "../shared/page.js";
import { CLASSIC, LETTERS, NAMES } from "../shared/stickers.js";
import { forGood } from "../shared/storage.js";
import { capital } from "../shared/words.js";
import * as look from "./look.js";
import * as sides from "./sides.js";

const BUILT_IN = Object.entries(PALETTES).map(([name, shades]) => [capital(name), shades]);

const saved = () => forGood.get("palettes") ?? [];
const all = () => [...BUILT_IN, ...saved()];

/** The colours that are left out are the user's, so they hold for both sides. */
const leavingOut = (without) => sides.having(sides.both().map((values) => values && { ...values, ...look.leavingOut(without, values) }));

function remember() {
  own.set("palette", state.palette);
  own.set("without", state.without);
}

/** Of several that are alike, the one that was named last. */
function inUse() {
  const areTheShades = (shades) => LETTERS.every((letter) => shades[letter] === state.palette[letter]);
  const alike = all().filter(([, shades, without = ""]) => areTheShades(shades) && without === look.leftOut());
  return alike.find(([name]) => name === state.paletteName) ?? alike.at(-1);
}

function fault(name) {
  const twin = (letter) => LETTERS.find((other) => other !== letter && state.palette[other] === state.palette[letter]);
  const letter = LETTERS.find(twin);
  if (letter) return `${NAMES[letter]} and ${NAMES[twin(letter)]} have the same shade`;
  if (look.leftOut().length > LETTERS.length - 2) return "a wall needs at least two colours";
  return name.toLowerCase() in PALETTES ? `“${name}” is built in, so choose another name` : "";
}

function save() {
  const name = $("#palette-name").value.trim() || $("#palette-name").placeholder;
  if (fault(name)) return update({ paletteNote: `Not saved: ${fault(name)}.` });
  const without = look.leftOut();
  const isAnother = ([other, shades, leftOut = ""]) => other === name && !(same(shades, state.palette) && leftOut === without);
  if (saved().some(isAnother) && !confirm(`Other colours are saved as “${name}”. Replace them?`)) return;
  const isKept = forGood.set("palettes", [...saved().filter(([other]) => other !== name), [name, state.palette, without]]);
  const paletteNote = isKept ? `Saved as “${name}”.` : "This browser blocks storage, so these are kept only until the page closes.";
  update({ ...leavingOut(without), paletteName: name, paletteNote });
  remember();
}

function remove() {
  const [name] = inUse();
  forGood.set("palettes", saved().filter(([other]) => other !== name));
  $("#palette-name").value = name;
  update({ paletteNote: `Deleted “${name}”. This design keeps its colours.` });
}

function choose({ target }) {
  const [paletteName, palette, without = ""] = all()[target.selectedIndex - 1];
  update({ palette, ...leavingOut(without), paletteName, paletteNote: "" });
  remember();
}

// A saved wall or a variant may have other colours than the user's, so only the one that was changed is remembered.
function use(letter, isUsed) {
  const changed = (without) => LETTERS.filter((other) => (other === letter ? !isUsed : without.includes(other))).join("");
  own.set("without", changed(own.get("without") ?? ""));
  update({ ...leavingOut(changed(look.leftOut())), paletteNote: "" });
}

function reshade(letter, shade) {
  own.set("palette", { ...(own.get("palette") ?? CLASSIC), [letter]: shade });
  update({ palette: { ...state.palette, [letter]: shade }, paletteNote: "" });
}

const rows = LETTERS.map((letter) => ({
  letter,
  shade: el("input", {
    type: "color",
    "aria-label": `Shade of ${NAMES[letter]}`,
    oninput: ({ target }) => reshade(letter, target.value),
  }),
  used: el("input", { type: "checkbox", "aria-label": `Use ${NAMES[letter]}`, onchange: ({ target }) => use(letter, target.checked) }),
}));
$("#palette").append(...rows.map(({ letter, shade, used }) => el("div", {}, el("label", { className: "check" }, used, NAMES[letter]), shade)));
$("#palettes").onchange = choose;
$("#save-palette").onclick = save;
$("#delete-palette").onclick = remove;
$("#palette-name").onkeydown = ({ key }) => key === "Enter" && save();

export function draw() {
  for (const { letter, shade, used } of rows) [shade.value, used.checked] = [state.palette[letter], !look.leftOut().includes(letter)];
  const names = all().map(([each]) => each);
  const name = inUse()?.[0];
  fill($("#palettes"), names, () => [el("option", { disabled: true }, "Not saved"), ...names.map((each) => el("option", {}, each))]);
  $("#palettes").selectedIndex = names.lastIndexOf(name) + 1;
  $("#delete-palette").disabled = names.lastIndexOf(name) < BUILT_IN.length;
  say($("#palette-note"), state.paletteNote);
}
