// Variants to pick from. Each has a name, and the options of its look.
import { OPTIONS } from "/facts.js";
import * as api from "../shared/api.js";
import { $, button, clamp, el, fill, say } from "../shared/dom.js";
import { pick, replace, state, update } from "../shared/page.js";
import { Reply } from "../shared/reply.js";
import { paint, withGaps } from "../shared/wall.js";
import * as look from "./look.js";

const SETTLING = 400; // ms. Thumbnails wait for a crop to stop moving.
const HANDFUL = 6;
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
/** For each variant: its options, its button, and once it is painted, its `wall` and whether that is `blank`. */
let offers = [];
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

const isBlank = ({ stickers, gaps }) => !gaps && new Set(stickers.join("")).size === 1;

/** The handful has the first that differ, and the chosen one. No blank wall is offered. */
function arrange() {
  const [seen, handful, rest] = [new Set(), [], []];
  for (const { choice, wall, blank, hasFailed } of offers) {
    const isChosen = choice.ariaPressed === "true";
    if ((blank || hasFailed) && !isChosen) continue;
    (handful.length < HANDFUL && !seen.has(wall) ? handful : rest).push(choice);
    if (wall) seen.add(wall);
  }
  const chosen = rest.find((choice) => choice.ariaPressed === "true");
  if (chosen && !$("#variants").open) handful.splice(HANDFUL - 1, 1, chosen);
  const folded = rest.filter((choice) => !handful.includes(choice));
  fill($("#the-rest"), folded, () => folded);
  fill($("#handful"), handful, () => handful);
}

/** One call at a time, so that the live preview never waits behind more than one. Those that are folded away wait too. */
async function paintAll(framing, signal) {
  await new Promise((resolve) => setTimeout(resolve, SETTLING));
  for (const offer of offers) {
    const { choice, options } = offer;
    const hasAHandful = [...$("#handful").children].every(({ firstChild }) => firstChild.ariaBusy === "false");
    if (signal.aborted || (hasAHandful && !$("#variants").open)) return;
    if (choice.firstChild.ariaBusy === "false") continue;
    const preview = await api.call("preview", { ...framing, ...options }, signal).catch(() => null);
    if (signal.aborted) return;
    if (preview) paint(choice.firstChild, withGaps(preview.stickers, preview.gaps), preview.palette, { scale: Math.ceil(70 / preview.columns) });
    Object.assign(offer, { wall: preview?.stickers.join(), blank: preview && isBlank(preview), hasFailed: !preview });
    choice.firstChild.ariaBusy = false;
    arrange();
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
  if (painted.variants !== variants) offers = (variants ?? []).map((variant) => ({ options: variant.options, choice: toPick(variant) }));
  for (const { choice, options } of offers) choice.ariaPressed = look.is(options);
  arrange();

  const now = { variants, framing: JSON.stringify(framing), isOpen: $("#variants").open };
  const isStale = painted.variants !== variants || painted.framing !== now.framing;
  if (!isStale && painted.isOpen === now.isOpen) return;
  painted.patience?.abort();
  painted = { ...now, patience: new AbortController() };
  for (const offer of isStale ? offers : []) {
    offer.choice.firstChild.ariaBusy = true;
    offer.hasFailed = false;
  }
  arrange();
  paintAll(framing, painted.patience.signal);
}
