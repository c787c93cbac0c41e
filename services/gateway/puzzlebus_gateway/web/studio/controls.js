// The studio's form, read and written as a request's options.
import { $, el, remembered } from "../shared/dom.js";
import { CLASSIC, NAMES } from "../shared/stickers.js";
import { chosenInks, showInks } from "./inks.js";

const field = (name) => $(`#studio [name=${name}]`);
const BRIGHT = { W: "#ffffff", Y: "#ffff00", O: "#ff9900", R: "#ff0000", G: "#00ff00", B: "#0000ff" };
const SLIDERS = {
  strength: ["Dithering", 0, 1, 0],
  brightness: ["Brightness", 0.4, 2, 1],
  contrast: ["Contrast", 0.4, 2, 1],
  saturation: ["Saturation", 0, 3, 1],
  hue: ["Hue", -180, 180, 0],
  sharpen: ["Sharpen", 0, 3, 0],
};

// Strength, simplify, thresholds and inks follow what the service chose, until the builder takes hold of them.
let held = {};
export let size;

function slider(text, properties) {
  const input = el("input", { type: "range", ...properties });
  return el("label", { className: "slider" }, el("span", {}, text), input, el("span", { "aria-hidden": true }, input.value));
}

function setSlider(input, value) {
  input.value = value;
  input.nextSibling.textContent = input.value;
}

$("#sliders").append(...Object.entries(SLIDERS).map(([name, [text, min, max, value]]) =>
  slider(text, { name, min, max, step: name === "hue" ? 1 : 0.01, value })));
$("#simplify").append(slider("Simplify", { name: "simplify", min: 0, max: 1, step: 0.01, value: 0 }));
$("#used").append(...Object.entries(NAMES).map(([letter, name]) =>
  el("label", { className: "check" }, el("input", { type: "checkbox", name: `use-${letter}`, checked: true }), name)));
$("#palette").append(...Object.entries(NAMES).map(([letter, name]) =>
  el("label", {}, name, el("input", { type: "color", name: `colour-${letter}` }))));

const palette = () => Object.fromEntries(Object.keys(NAMES).map((letter) => [letter, field(`colour-${letter}`).value]));
const palettes = () => [["Classic", CLASSIC], ["Bright", BRIGHT], ...(remembered.get("palettes") ?? [])];

function setPalette(colours) {
  for (const letter in NAMES) field(`colour-${letter}`).value = colours[letter];
  $("#palettes").replaceChildren(...palettes().map(([name]) => el("option", {}, name)));
  $("#palettes").selectedIndex = palettes().findLastIndex(([, saved]) => Object.keys(NAMES).every((l) => saved[l] === colours[l]));
}

$("#save-palette").onclick = () => {
  const name = $("#palette-name").value.trim() || "My stickers";
  remembered.set("palettes", [...palettes().slice(2).filter(([other]) => other !== name), [name, palette()]]);
  remembered.set("palette", palette());
  setPalette(palette());
};

/** One way of painting at a time: the field that was just changed wins over those that it contradicts. */
function changeLook(name, target) {
  if (name === "strength" || name === "simplify") held[name] = Number(target.value);
  if (name === "ink") held.inks = chosenInks();
  if (name === "style" || name === "subject") {
    const mayBeArt = name === "subject" && ["", "art"].includes(target.value);
    held = { simplify: held.simplify, inks: mayBeArt ? held.inks : undefined };
    field("ramp").value = "";
  }
  if (name === "style") field("subject").value = "";
  if (name.startsWith("use-")) field("ramp").value = "";
  if (name === "ramp" || name.startsWith("use-")) held = { ...held, thresholds: undefined, inks: undefined };
  if (name === "ramp") field("subject").value = "";
  if (name === "threshold") {
    held.thresholds = [...$("#thresholds").querySelectorAll("input")].map((i) => Number(i.value)).sort((a, b) => a - b);
    [field("style").value, field("subject").value] = ["tones", ""];
  }
  if (name === "background") field("auto-background").checked = false;
  if (name.endsWith("background")) held.inks = undefined; // The ground is one of the inks.
}

/** Keeps the fields in step with each other, then calls `onChange(affectsFraming)`. */
export function listen(onChange) {
  $("#options").oninput = $("#simplify").oninput = ({ target }) => {
    const name = target.name || target.id;
    if (["title", "palette-name"].includes(name)) return;
    if (target.type === "range" && name !== "zoom") setSlider(target, target.value);
    changeLook(name, target);
    if (name === "owned") size = target.value || undefined;
    if (name === "columns" || name === "rows") {
      if (!target.value) return;
      [size, $("#owned").value] = [`${$("#columns").value}x${$("#rows").value}`, ""];
    }
    if (name === "palettes") {
      setPalette(palettes()[target.selectedIndex][1]);
      remembered.set("palette", palette());
    }
    onChange(!(name in look() || name === "threshold" || name === "ink" || name.startsWith("use-")));
  };
}

export function look() {
  const sliders = Object.keys(SLIDERS).map((name) => [name, Number(field(name).value)]);
  return {
    ...Object.fromEntries(sliders),
    style: field("style").value,
    subject: field("subject").value || undefined,
    ramp: field("ramp").value.length > 1 ? field("ramp").value : undefined,
    without: Object.keys(NAMES).filter((letter) => !field(`use-${letter}`).checked).join(""),
    strength: held.strength,
    simplify: held.simplify,
    thresholds: held.thresholds,
    inks: held.inks,
  };
}

export function setLook(options) {
  for (const [name, [, , , usual]] of Object.entries(SLIDERS)) setSlider(field(name), options[name] ?? usual);
  for (const letter in NAMES) field(`use-${letter}`).checked = !options.without?.includes(letter);
  field("style").value = options.style ?? "auto";
  for (const name of ["subject", "ramp"]) field(name).value = options[name] ?? "";
  held = Object.fromEntries(["strength", "simplify", "thresholds", "inks"].map((name) => [name, options[name] ?? undefined]));
}

export const framing = () => ({
  cubes: size,
  fit: field("fit").value || undefined,
  background: field("auto-background").checked ? undefined : field("background").value,
  sides: Number(field("sides").value),
  cube_mm: Number(field("cube_mm").value) || 56,
  palette: palette(),
});

export const solving = () => ({ title: field("title").value, solver: field("solver").value });

export function set(options) {
  setLook(options);
  setPalette(options.palette ?? remembered.get("palette") ?? CLASSIC);
  field("fit").value = options.fit ?? "";
  field("auto-background").checked = !options.background;
  for (const name of ["background", "cube_mm", "title", "sides", "solver"]) field(name).value = options[name] ?? field(name).value;
  size = options.cubes ?? undefined;
  $("#owned").value = /^\d+$/.test(size) ? size : "";
}

/** Shows what the service chose, in the fields that the builder has left to it. */
export function reflect(preview) {
  for (const name of ["columns", "rows"]) if (document.activeElement !== $(`#${name}`)) $(`#${name}`).value = preview[name];
  field("style").options[0].label = field("style").value === "auto" ? `auto: ${preview.style}` : "auto";
  Object.assign(field("ramp"), { placeholder: preview.ramp ?? "", disabled: !["auto", "tones"].includes(field("style").value) });
  field("subject").options[0].label = preview.subject && !field("subject").value ? `auto: ${preview.subject}` : "auto";
  field("subject").disabled = field("style").value !== "auto";
  field("strength").disabled = preview.strength === null;
  for (const name of ["strength", "simplify"]) setSlider(field(name), held[name] ?? preview[name] ?? 0);
  showInks(preview.inks, held.inks ?? {}, look().without);
  if (held.thresholds && $("#thresholds").contains(document.activeElement)) return;
  $("#thresholds").replaceChildren(...(preview.thresholds ?? []).map((value, index) =>
    slider(`${NAMES[preview.ramp[index + 1]]} from`, { name: "threshold", min: 0, max: 256, value })));
}
