// How the picture is painted: the options that a variant replaces. One that is null follows the service's choice.
import { OPTIONS } from "/facts.js";
import { $, el, fill, same, say } from "../shared/dom.js";
import { state, update, usualValues } from "../shared/page.js";
import { LETTERS, NAMES } from "../shared/stickers.js";

const SLIDERS = {
  simplify: "Simplify",
  strength: "Dithering",
  brightness: "Brightness",
  contrast: "Contrast",
  saturation: "Saturation",
  hue: "Hue",
  sharpen: "Sharpen",
};
const NAMED = [...Object.keys(SLIDERS), "style", "subject", "ramp", "thresholds", "inks", "backdrop"];
const GREYS = 256;

/** `without` has the builder's own colours to leave out. A variant's, and its background, last only as long as the variant. */
export const KEPT = { simplify: null, strength: null, thresholds: null, inks: null, without: "", variant_without: "", variant_background: null };

export const leftOut = (values = state) => LETTERS.filter((letter) => (values.without + values.variant_without).includes(letter)).join("");

export function options(values = state) {
  const named = Object.fromEntries(NAMED.map((name) => [name, values[name]]));
  const ground = values.variant_background && { background: values.variant_background };
  return { ...named, ...ground, ramp: values.ramp.length > 1 ? values.ramp : null, without: leftOut(values) };
}

/** The changes that give the state this look. */
export function taking(look) {
  const variant_without = [...(look.without ?? "")].filter((letter) => !state.without.includes(letter)).join("");
  return { ...Object.fromEntries(NAMED.map((name) => [name, look[name] ?? usualValues()[name]])), variant_without, variant_background: look.background ?? null };
}

export const is = (look) => Object.entries(taking(look)).every(([name, value]) => same(value, state[name]));

/** One way of painting at a time: the field that was just changed wins over those that it contradicts. */
export function changed(name, value) {
  const untuned = { strength: null, thresholds: null, ramp: "" };
  if (name === "style") return { style: value, subject: null, inks: null, ...untuned };
  if (name === "subject") return { subject: value, inks: [null, "art"].includes(value) ? state.inks : null, ...untuned };
  if (name === "ramp") return { ramp: value, subject: null, thresholds: null, inks: null };
  // The ground is one of the inks.
  if (name.endsWith("background")) return { [name]: value, inks: null, variant_background: null };
}

/** The changes for another set of colours. What was tuned goes only if it no longer fits. */
export function leavingOut(without, values) {
  const [before, after] = [leftOut(values), without].map((letters) => letters.replace("G", ""));
  // The usual ramp has no green while it has three other colours.
  const isUsualRampTheSame = without === leftOut(values) || (before === after && after.length < 3);
  const rampFits = values.ramp ? ![...without].some((letter) => values.ramp.toUpperCase().includes(letter)) : isUsualRampTheSame;
  const inks = Object.entries(values.inks ?? {}).filter(([, sticker]) => !without.includes(sticker));
  return { without, variant_without: "", inks: inks.length ? Object.fromEntries(inks) : null, ...(!rampFits && { ramp: "", thresholds: null }) };
}

function slider(text, properties) {
  return el("label", { className: "slider" }, el("span", {}, text), el("input", { type: "range", ...properties }), el("span", { "aria-hidden": true }));
}

function slideTo(input, value) {
  input.value = value;
  input.nextSibling.textContent = input.value;
}

$("#sliders").append(...Object.entries(SLIDERS).map(([name, text]) =>
  slider(text, { "data-option": `mosaic.${name}`, step: OPTIONS.mosaic[name].limits.max > 100 ? 1 : 0.01 })));

/** A threshold pushes along those that it would cross, so the sliders show what is used. */
function moveThreshold(moved, value) {
  const pushed = (input, index) => (index < moved ? Math.min : Math.max)(input.valueAsNumber, value);
  update({ thresholds: [...$("#thresholds").querySelectorAll("input")].map(pushed), style: "tones", subject: null, inks: null });
}

function drawThresholds(preview) {
  const ramp = preview.thresholds ? preview.ramp : "";
  fill($("#thresholds"), [ramp], () => [...ramp.slice(1)].map((letter, index) =>
    slider(`${NAMES[letter]} from`, { min: 0, max: GREYS, oninput: ({ target }) => moveThreshold(index, target.valueAsNumber) })));
  $("#thresholds").querySelectorAll("input").forEach((input, index) => slideTo(input, (state.thresholds ?? preview.thresholds)[index]));
}

function chooseInk(ink, sticker) {
  const { [ink]: _, ...others } = state.inks ?? {};
  const inks = sticker ? { ...others, [ink]: sticker } : others;
  update({ inks: Object.keys(inks).length ? inks : null });
}

/** For flat art: a menu for each of the picture's colours, of the stickers that it can become. */
function drawInks({ inks }) {
  fill($("#inks"), Object.keys(inks), () => Object.keys(inks).map((ink) => el("label", {},
    el("span", { style: { background: ink } }),
    el("select", { "aria-label": `Sticker for ${ink}`, onchange: ({ target }) => chooseInk(ink, target.value) },
      el("option", { value: "" }), ...LETTERS.map((value) => el("option", { value }, NAMES[value]))))));
  Object.entries(inks).forEach(([ink, used], index) => {
    const menu = $("#inks").children[index].lastChild;
    const [automatic, ...stickers] = menu.options;
    menu.value = state.inks?.[ink] ?? "";
    say(automatic, menu.value ? "auto" : `auto: ${NAMES[used]}`);
    for (const option of stickers) option.disabled = leftOut().includes(option.value);
  });
}

/** Shows what the service chose, in the fields that the builder has left to it. */
export function draw(preview) {
  const field = (name) => $(`[name=${name}]`);
  for (const name in SLIDERS) slideTo(field(name), state[name] ?? preview?.[name] ?? 0);
  field("ramp").disabled = !["auto", "tones"].includes(state.style);
  field("subject").disabled = state.style !== "auto";
  $("#background").hidden = state.auto_background;
  if (!preview) return;
  field("style").options[0].label = state.style === "auto" ? `auto: ${preview.style}` : "auto";
  field("subject").options[0].label = preview.subject && !state.subject ? `auto: ${preview.subject}` : "auto";
  field("ramp").placeholder = preview.ramp ?? "";
  field("strength").disabled = preview.strength === null;
  drawInks(preview);
  drawThresholds(preview);
}
