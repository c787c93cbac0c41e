// @ts-check
// From a job's wall to a kept one. If the same wall is kept already, that one is offered first.
import * as api from "../shared/api.js";
import { leaveFor } from "../shared/address.js";
import { $, button, el, fill, reveal } from "../shared/dom.js";
import { id } from "../shared/linked-wall.js";
import { during, guarded } from "../shared/notices.js";
import * as ownWalls from "../shared/own-walls.js";
import { redraw } from "../shared/page.js";
import * as printing from "../shared/printing.js";
import { counted } from "../shared/words.js";

/** @typedef {{ organiser: string, builder: string }} Keys */
/** @typedef {{ keys: Keys, builders: number, kept: string | number, isOwn: boolean }} Twin */
/** @typedef {{ title: string, columns: number, rows: number, builders?: number }} Mosaic */

/** @type {Twin[]} */
let twins = [];
/** @type {Promise<unknown> | null} */
let keeping = null;

/** @param {Mosaic} mosaic */
export async function lookForTwins(mosaic) {
  twins = await ownWalls.twinsOf(id, mosaic);
  redraw();
}

/** The one that this browser has organised for so many. @type {(builders: number) => Twin | undefined} */
export const ownTwin = (builders) => twins.find((twin) => twin.isOwn && twin.builders === builders);

/** A group begins at the organiser's page, and one builder at their next cube. @type {(keys: Keys, mosaic: Mosaic, builders: number) => void} */
function enter(keys, mosaic, builders) {
  ownWalls.remember(keys.organiser, mosaic, { builders });
  leaveFor(builders > 1 ? `/organise?wall=${keys.organiser}` : `/build?wall=${keys.builder}&start`);
}

/** @type {(mosaic: Mosaic, builders: number) => Promise<void>} */
async function keep(mosaic, builders) {
  const anew = builders === (mosaic.builders ?? 1) ? null : builders;
  keeping ??= during("Keeping the wall…", api.keepWall(id, anew, printing.chosen())).finally(() => {
    keeping = null;
  });
  enter(/** @type {Keys} */ (await keeping), mosaic, builders);
}

/** @type {(mosaic: Mosaic, builders: number) => Promise<void>} */
export async function startBuilding(mosaic, builders) {
  await lookForTwins(mosaic);
  const own = ownTwin(builders);
  if (own) return enter(own.keys, mosaic, builders);
  if (!twins.length) return keep(mosaic, builders);
  const offer = (/** @type {Twin} */ twin) => {
    const since = new Date(twin.kept).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
    return button(`Open it: ${counted(twin.builders, "builder")}, from ${since}`, () => enter(twin.keys, mosaic, twin.builders), { className: "primary" });
  };
  fill($("#twins"), [twins], () => [
    el("p", {}, "This wall is kept already. A second one would have other links and QR codes, and no cube placed."),
    el("div", /** @type {object} */ ({ className: "row" }), ...twins.slice(0, 3).map(offer), button("Keep a second one", guarded(() => keep(mosaic, builders)))),
  ]);
  $("#twins").hidden = false;
  reveal($("#twins"));
}
