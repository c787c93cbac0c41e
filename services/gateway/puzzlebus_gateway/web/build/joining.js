// @ts-check
// How a phone comes by a share, and what it is asked or told on the way. Opening a link takes nothing.
import { $, button, fill, say } from "../shared/dom.js";
import { builderOf, linkedKey } from "../shared/kept.js";
import { _ } from "../shared/language.js";
import { guarded } from "../shared/notices.js";
import { state as pageState, update } from "../shared/page.js";
import { note, place, site, stopTrying, tryAs } from "./place.js";

/** @typedef {{ heading: string, text: string, answers: [string, () => unknown][] }} Question */

/** `wished` is the number that a link or a tap has named, and `asking` the question about it. */
const state = /** @type {{ wished: number, asking: "" | "start" | "taken" | "sheet" | "paper", leftOut: [number, number][] }} */ (pageState);
export const PASSING = { wished: 0, asking: "", leftOut: [] };

/**
 * What a link names is used once, or a reload would go back to it. A browser that stores nothing needs just that.
 * @type {(builder: number, isStored: boolean) => void}
 */
function rewriteTheLink(builder, isStored) {
  const address = new URL(location.href);
  for (const [name, value] of Object.entries({ builder: String(builder), start: "" })) {
    if (isStored) address.searchParams.delete(name);
    else address.searchParams.set(name, value);
  }
  history.replaceState(null, "", address);
}

/** @param {{ builder: number }} joined */
function become({ builder }, isFromElsewhere = false) {
  stopTrying();
  const afresh = { index: null, step: 0, cure: null, aside: {}, held: [], count: 0, isNew: Boolean(linkedKey) };
  const isStored = note({ ...((isFromElsewhere || builder !== place.builder) && afresh), builder, joins: place.joins + 1, stopped: null });
  rewriteTheLink(builder, isStored);
  update({ ...PASSING, screen: "" });
}

export const beDealt = guarded(async () => become(await site.join()));
export const takeOver = guarded(async (/** @type {number} */ builder) => become(await site.join(builder), true));

export const choose = guarded(async (/** @type {number} */ builder) => {
  try {
    become(await site.join(builder, { if_free: true }));
  } catch (problem) {
    const { code } = /** @type {{ code?: string }} */ (problem);
    if (code !== "share-taken" && code !== "share-on-paper") throw problem;
    update({ wished: builder, asking: code === "share-taken" ? "taken" : "sheet" });
  }
});

export function onlyTry() {
  tryAs(state.wished || 1);
  update({ asking: "", screen: "" });
}

const useTheSheet = guarded(async () => {
  const { left_out } = await site.mark(state.wished, "paper");
  update({ asking: "paper", leftOut: left_out });
});

function goOn() {
  note({ stopped: null });
  update({ ...PASSING, screen: "" });
}

/** @returns {Question} */
function toStop() {
  const { why, index, builder } = place.stopped;
  if (why === "moved") {
    return {
      heading: _("Builder {number} is now on another device", { number: builder }),
      text: _("If that is you, go on there. If it is not, stop, and give them any cube that you have begun."),
      answers: [[_("Give me other cubes"), beDealt], [_("Go on here instead"), () => takeOver(builder)]],
    };
  }
  if (why === "freed") {
    return {
      heading: _("Stop: the organiser has given your cubes to others"),
      text: _("If you have begun a cube, give it to the organiser as it is."),
      answers: [[_("Give me other cubes"), beDealt]],
    };
  }
  const cube = site.wall.cubes[index];
  return {
    heading: _("Stop: row {row}, column {column} is now builder {number}'s", { ...cube, number: builderOf(cube) }),
    text: _("If you have begun to turn it, give it to them as it is. “My cube looks wrong” on their phone will finish it."),
    answers: [[_("Go on building"), goOn]],
  };
}

/** @returns {Question} */
function aboutTheShare() {
  const { wished: number, asking } = state;
  /** @type {Question["answers"]} */
  const isItYou = [[_("No, give me other cubes"), beDealt], [_("Yes, go on here"), () => takeOver(number)]];
  if (asking === "taken") {
    const text = _("Was that you? Then you can go on here, at the same cube and turn.");
    return { heading: _("Another device is builder {number}", { number }), text, answers: isItYou };
  }
  if (asking === "sheet") {
    const text = _("Is that you? Then first ask the organiser to tick off the cubes that you have made.");
    return { heading: _("Builder {number} is working from a sheet", { number }), text, answers: isItYou };
  }
  const heading = number ? _("Builder {number}", { number }) : site.wall.title || _("Cube mosaic");
  if (asking === "paper") {
    const places = state.leftOut.map(([row, column]) => _("Row {row}, column {column}", { row, column }));
    const text = [
      ...(places.length ? [_("Cross these cubes off your sheet, because others have them:"), ...places, ""] : []),
      _("Nobody else will be given your cubes. Tell the organiser when you have finished."),
    ].join("\n");
    return { heading, text, answers: [[_("Use this phone after all"), () => takeOver(number)]] };
  }
  /** @type {Question["answers"]} */
  const sheet = number && !site.joined.has(number) ? [[_("I will use my sheet"), useTheSheet]] : [];
  return {
    heading,
    text: _("This screen will show each of your cubes, one turn at a time."),
    answers: [[_("Start building"), () => (number ? choose(number) : beDealt())], ...sheet, [_("Only try it"), onlyTry]],
  };
}

export const hasAQuestion = () => Boolean(state.asking || place.stopped);

export function draw() {
  const { heading, text, answers } = state.asking ? aboutTheShare() : toStop();
  say($("#asked"), heading);
  say($("#explained"), text);
  const choices = () => answers.map(([words, act], index) => button(words, act, { className: index ? "large" : "large primary" }));
  fill($("#answers"), [heading, ...answers.map(([words]) => words)], choices);
}
