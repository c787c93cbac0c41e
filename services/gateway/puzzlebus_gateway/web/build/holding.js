// @ts-check
// Tells the server where this builder is, and learns which cubes the phone holds. It begins no others.
import { companions, redraw } from "../shared/page.js";
import { rest } from "../shared/requests.js";
import { begun, isHolding, isOwn, nextCube, note, place, share, site, takeUp } from "./place.js";

/** In milliseconds. The organiser is shown a phone that has not been heard for some minutes. */
const HEARTBEAT = 30_000;
const BETWEEN_REPORTS = 1000;
const MOST_AHEAD = 4;

/** @typedef {{ row: number, column: number, step: number, cure: object | null }} Begun */
/** @typedef {{ builder: number | null, held: [number, number][], showing: [number, number] | null, begun: Begun[] }} Holding */

let reported = "";
let isReporting = false;

/** @type {(index: number) => [number, number]} */
const placeOf = (index) => [site.wall.cubes[index].row, site.wall.cubes[index].column];

function whereabouts() {
  const cubes = Object.entries(begun()).map(([index, { step, cure }]) => {
    const [row, column] = placeOf(Number(index));
    return { row, column, step, cure: cure && { hold: cure.hold, moves: cure.moves, algorithm: cure.algorithm } };
  });
  return { showing: place.index === null ? null : placeOf(place.index), begun: place.isNew ? null : cubes };
}

/** If the organiser has given away a cube that is in this builder's hands, they must be told. */
function noticeLosses() {
  const lost = place.held.filter((/** @type {number} */ index) => !isOwn(index));
  const count = share().length;
  if (count !== place.count) note({ count, wasHelped: count < place.count });
  // It was waiting for this one, which a helper has now.
  if (place.index !== null && !place.isVisiting && !isOwn(place.index) && !lost.includes(place.index)) takeUp(nextCube());
  if (!lost.length) return;
  const inHand = lost.find((/** @type {number} */ index) => index === place.index || index in begun());
  note({ held: place.held.filter((/** @type {number} */ index) => !lost.includes(index)) });
  if (lost.includes(place.index)) takeUp(nextCube());
  const aside = Object.fromEntries(Object.entries(place.aside).filter(([index]) => !lost.includes(Number(index))));
  note({ aside, stopped: inHand === undefined ? place.stopped : { why: "cube", index: inHand } });
}

/** The organiser may mark the rest of a share as placed, while its phone shows one of them. */
function noticeTheEnd() {
  if (!place.held.includes(place.index) || nextCube() !== null) return;
  note({ held: [] });
  takeUp(null);
}

/** A phone that is new to its share goes on where the builder's last one was. @param {Holding} holding */
function resume({ showing, begun }) {
  const aside = Object.fromEntries(begun.map(({ row, column, step, cure }) => [site.indexOf(row, column), { step, cure }]));
  const index = showing && site.indexOf(...showing);
  note({ aside, isNew: false });
  takeUp(place.held.includes(index) ? index : nextCube());
}

/** @param {Holding} holding */
function take(holding) {
  if (holding.builder !== place.builder) {
    const why = site.joined.has(place.builder) ? "moved" : "freed";
    note({ builder: 0, held: [], index: null, step: 0, cure: null, aside: {}, stopped: { why, builder: place.builder } });
    return;
  }
  noticeLosses();
  note({ held: holding.held.map((at) => site.indexOf(...at)) });
  if (place.isNew) resume(holding);
}

/** Looking through "My cubes" holds each, so those beyond a few are let go again. */
function release() {
  const idle = place.held.filter((/** @type {number} */ index) => index !== place.index && !(index in begun()));
  const surplus = idle.slice(MOST_AHEAD);
  note({ held: place.held.filter((/** @type {number} */ index) => !surplus.includes(index)) });
  return surplus.map(placeOf);
}

/** Whatever might change the server's answer. */
const news = () => JSON.stringify([whereabouts(), place.joins, site.unsent, site.changesOfShares, share().filter((/** @type {number} */ index) => !site.placed.has(index))]);

/** One report at a time, and no tap waits for it. */
async function report() {
  if (isReporting) return;
  isReporting = true;
  while (isHolding() && news() !== reported) {
    reported = news();
    const { joins } = place;
    const holding = await site.report({ ...whereabouts(), release: release() }).catch(() => null);
    if (holding && joins === place.joins) take(holding);
    redraw();
    for (let waited = 0; waited < BETWEEN_REPORTS && place.held.includes(place.index); waited += 50) await rest(50);
  }
  isReporting = false;
}

function reportAgain() {
  reported = "";
  if (!document.hidden) report();
}

/** Call it once the page's link has been followed. */
export function keepHolding() {
  companions.push({
    review() {
      if (!isHolding()) return;
      noticeLosses();
      noticeTheEnd();
      report();
    },
  });
  setInterval(reportAgain, HEARTBEAT);
  document.addEventListener("visibilitychange", reportAgain);
}
