// The studio's form, read and written as a request's options.
import { OPTIONS, PALETTES } from "/facts.js";
import { $, el, remembered } from "../shared/dom.js";
import * as fields from "../shared/fields.js";
import { CLASSIC, NAMES } from "../shared/stickers.js";
import { chosenInks, showInks } from "./inks.js";

const field = (name) => $(`#studio [name=${name}]`);
const SLIDERS = {
  strength: "Dithering",
  brightness: "Brightness",
  contrast: "Contrast",
  saturation: "Saturation",
  hue: "Hue",
  sharpen: "Sharpen",
};
const BUILT_IN = Object.entries(PALETTES).map(([name, colours]) => [name[0].toUpperCase() + name.slice(1), colours]);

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

function optionSlider(name, text) {
  const { limits, usual } = OPTIONS.mosaic[name];
  return slider(text, { name, ...limits, step: limits.max > 100 ? 1 : 0.01, value: usual ?? 0 });
}

$("#sliders").append(...Object.entries(SLIDERS).map(([name, text]) => optionSlider(name, text)));
$("#simplify").append(optionSlider("simplify", "Simplify"));
$("#used").append(...Object.entries(NAMES).map(([letter, name]) =>
  el("label", { className: "check" }, el("input", { type: "checkbox", name: `use-${letter}`, checked: true }), name)));
$("#palette").append(...Object.entries(NAMES).map(([letter, name]) =>
  el("label", {}, name, el("input", { type: "color", name: `colour-${letter}` }))));

const palette = () => Object.fromEntries(Object.keys(NAMES).map((letter) => [letter, field(`colour-${letter}`).value]));
const palettes = () => [...BUILT_IN, ...(remembered.get("palettes") ?? [])];

function setPalette(colours) {
  for (const letter in NAMES) field(`colour-${letter}`).value = colours[letter];
  $("#palettes").replaceChildren(...palettes().map(([name]) => el("option", {}, name)));
  $("#palettes").selectedIndex = palettes().findLastIndex(([, saved]) => Object.keys(NAMES).every((l) => saved[l] === colours[l]));
}

$("#save-palette").onclick = () => {
  const name = $("#palette-name").value.trim() || "My stickers";
  remembered.set("palettes", [...palettes().slice(BUILT_IN.length).filter(([other]) => other !== name), [name, palette()]]);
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
  for (const name in SLIDERS) setSlider(field(name), options[name] ?? OPTIONS.mosaic[name].usual ?? 0);
  for (const letter in NAMES) field(`use-${letter}`).checked = !options.without?.includes(letter);
  field("style").value = options.style ?? "auto";
  for (const name of ["subject", "ramp"]) field(name).value = options[name] ?? "";
  held = Object.fromEntries(["strength", "simplify", "thresholds", "inks"].map((name) => [name, options[name] ?? undefined]));
}

/** The fields that need no code of their own: one with data-option in the form is read and restored. */
const plainFields = () => [...$("#options").querySelectorAll("[data-option]")].filter(({ name }) => !(name in look()));
const valuesOf = (list) => Object.fromEntries(list.map((input) => [input.name, fields.read(input)]));

export const framing = () => ({
  ...valuesOf(plainFields().filter(({ name }) => name in OPTIONS.preview)),
  cubes: size,
  background: field("auto-background").checked ? undefined : field("background").value,
  palette: palette(),
});

export const solving = () => valuesOf(plainFields().filter(({ name }) => !(name in OPTIONS.preview)));

export function set(options) {
  setLook(options);
  setPalette(options.palette ?? remembered.get("palette") ?? CLASSIC);
  field("fit").value = "";
  field("auto-background").checked = !options.background;
  for (const input of plainFields()) if (options[input.name] != null) fields.write(input, options[input.name]);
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
