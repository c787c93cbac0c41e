// Variants to pick from. Each has a name, and the options of its look.
import * as api from "../shared/api.js";
import { $, clamp, el } from "../shared/dom.js";
import { paint } from "../shared/wall.js";

export function nearby(look, preview) {
  const nudged = (name, usual, step, most) => ({ ...look, [name]: clamp((look[name] ?? usual) + step, 0, most) });
  return Object.entries({
    "This one": look,
    "Lighter": nudged("brightness", 1, 0.08, 3),
    "Darker": nudged("brightness", 1, -0.08, 3),
    "More contrast": nudged("contrast", 1, 0.15, 3),
    "Less contrast": nudged("contrast", 1, -0.15, 3),
    "More dithering": nudged("strength", preview.strength ?? 0, 0.25, 1),
    "Less dithering": nudged("strength", preview.strength ?? 0, -0.25, 1),
    "Sharper": nudged("sharpen", 0, 0.6, 3),
    "More colour": nudged("saturation", 1, 0.4, 3),
    "Fewer turns": nudged("simplify", preview.simplify, 0.15, 1),
    "More detail": nudged("simplify", preview.simplify, -0.15, 1),
  }).map(([name, options]) => ({ name, options }));
}

let showing = null;

/** One call at a time, so that the live preview never waits behind more than one. */
export async function show(variants, framing, onPick) {
  const mine = (showing = Symbol());
  const buttons = variants.map(({ name, options }) => el("button", { type: "button", onclick: () => onPick(options) }, el("canvas"), name));
  $("#gallery").replaceChildren(...buttons);
  for (const [index, { options }] of variants.entries()) {
    const preview = await api.call("preview", { ...framing, ...options }).catch(() => null);
    if (showing !== mine) return;
    if (preview) paint(buttons[index].firstChild, preview.stickers, preview.palette, { scale: Math.ceil(70 / preview.columns) });
  }
}
