// Variants to pick from. Each has a name, and the options of its look.
import { OPTIONS } from "/facts.js";
import * as api from "../shared/api.js";
import { $, button, clamp, el, fill, say } from "../shared/dom.js";
import { pick, replace, state, update } from "../shared/page.js";
import { Reply } from "../shared/reply.js";
import { paint } from "../shared/wall.js";
import * as look from "./look.js";

const SETTLING = 400; // ms. Thumbnails wait for a crop to stop moving.
const NUDGES = {
  "Lighter": ["brightness", 0.08],
  "Darker": ["brightness", -0.08],
  "More contrast": ["contrast", 0.15],
  "Less contrast": ["contrast", -0.15],
  "More dithering": ["strength", 0.25],
  "Less dithering": ["strength", -0.25],
  "Sharper": ["sharpen", 0.6],
  "More colour": ["saturation", 0.4],
  "Fewer turns": ["simplify", 0.15],
  "More detail": ["simplify", -0.15],
};

const listing = new Reply("inspect");
let painted = {};

/** Small steps from the present look. One that would go nowhere is left out. */
function nearby(preview) {
  const now = look.options();
  const nudged = Object.entries(NUDGES).flatMap(([name, [option, step]]) => {
    const [from, { min, max }] = [now[option] ?? preview[option], OPTIONS.mosaic[option].limits];
    const to = Number(clamp(from + step, min, max).toFixed(2));
    return from === null || to === from ? [] : [{ name, options: { ...now, [option]: to } }];
  });
  return { without: state.without, variants: [{ name: "This one", options: now }, ...nudged] };
}

/** One call at a time, so that the live preview never waits behind more than one. */
async function paintAll(variants, framing, signal) {
  await new Promise((resolve) => setTimeout(resolve, SETTLING));
  for (const [index, { options }] of variants.entries()) {
    const preview = await api.call("preview", { ...framing, ...options }, signal).catch(() => null);
    if (signal.aborted) return;
    const choice = $("#gallery").children[index];
    if (preview) paint(choice.firstChild, preview.stickers, preview.palette, { scale: Math.ceil(70 / preview.columns) });
    Object.assign(choice, { disabled: !preview }).firstChild.ariaBusy = !preview;
  }
}

function toPick({ name, options }) {
  const choice = button(name, () => {
    const isHandMade = !$("#gallery [aria-pressed=true]");
    (isHandMade ? replace : update)(look.taking(options));
  });
  choice.prepend(el("canvas"));
  return choice;
}

/** `framing` has every option that is no part of the look. */
export function draw(framing, preview) {
  const near = state.nearby?.without === state.without ? state.nearby : null;
  const variants = (near ?? listing.to(pick("picture", "without")).value)?.variants;
  say($("#nearby"), near ? "All variants" : "More like this one");
  Object.assign($("#nearby"), { disabled: !preview, onclick: () => update({ nearby: near ? null : nearby(preview) }) });
  fill($("#gallery"), [variants], () => (variants ?? []).map(toPick));
  variants?.forEach(({ options }, index) => ($("#gallery").children[index].ariaPressed = look.is(options)));

  if (painted.variants === variants && painted.framing === JSON.stringify(framing)) return;
  painted.patience?.abort();
  painted = { variants, framing: JSON.stringify(framing), patience: new AbortController() };
  for (const canvas of $("#gallery").querySelectorAll("canvas")) canvas.ariaBusy = true;
  if (variants) paintAll(variants, framing, painted.patience.signal);
}
