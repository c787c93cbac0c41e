// Variants to pick from. Each is a name, and the look that it sets.
import * as api from "../shared/api.js";
import { $, clamp, el } from "../shared/dom.js";
import { paint } from "./wall.js";

const tones = (more) => ({ style: "tones", ...more });
const diffusion = (more) => ({ style: "diffusion", ...more });

export const STARTERS = Object.entries({
  "Automatic": {},
  "Tones": tones(),
  "Tones, lighter": tones({ brightness: 1.15 }),
  "Tones, darker": tones({ brightness: 0.87 }),
  "Tones, bold": tones({ contrast: 1.35 }),
  "Tones, gentle": tones({ contrast: 0.8 }),
  "Tones, sharp": tones({ sharpen: 1 }),
  "Tones, blended": tones({ strength: 0.6 }),
  "Tones, smooth": tones({ strength: 1, sharpen: 0.5 }),
  "Warm tones": tones({ ramp: "ROYW" }),
  "Cool tones": tones({ ramp: "BGYW" }),
  "Same order behind": tones({ ramp: "BOW", strength: 0.6 }),
  "Blue and white": tones({ ramp: "BW", strength: 0.8 }),
  "Red and white": tones({ ramp: "RW" }),
  "Diffusion": diffusion(),
  "Diffusion, light": diffusion({ strength: 0.45 }),
  "Diffusion, vivid": diffusion({ saturation: 1.7 }),
  "Diffusion, sharp": diffusion({ sharpen: 1, contrast: 1.15 }),
  "No green": diffusion({ without: "G" }),
  "No blue": diffusion({ without: "B" }),
  "No green or blue": diffusion({ without: "GB" }),
  "Ordered": { style: "ordered" },
  "Ordered, no green": { style: "ordered", without: "G" },
  "Nearest colour": { style: "exact" },
});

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
  });
}

let showing = null;

/** One call at a time, so that the live preview never waits behind more than one. */
export async function show(variants, framing, onPick) {
  const mine = (showing = Symbol());
  const buttons = variants.map(([name, look]) => el("button", { type: "button", onclick: () => onPick(look) }, el("canvas"), name));
  $("#gallery").replaceChildren(...buttons);
  for (const [index, [, look]] of variants.entries()) {
    const preview = await api.call("preview", { ...framing, ...look }).catch(() => null);
    if (showing !== mine) return;
    if (preview) paint(buttons[index].firstChild, preview.stickers, preview.palette, { scale: Math.ceil(70 / preview.columns) });
  }
}
