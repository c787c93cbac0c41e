// Where this builder is. It is in the browser's storage and not in the address, so the Back key cannot undo it.
import { KeptWall, builderOf, linkedKey } from "../shared/kept.js";
import { id as linkedJob } from "../shared/linked-wall.js";
import { forGood } from "../shared/storage.js";
import { UnsharedWall } from "./unshared.js";

/** @type {any} */
export const site = linkedKey ? new KeptWall(linkedKey) : new UnsharedWall(linkedJob);

const NAME = `place.${site.key}`;
/**
 * `index` is the cube in hand, and `step` how far it is. A `cure` replaces its moves. `aside` has both for other cubes that are begun.
 * The phone may begin only those that are `held`. While it `isNew` to its share, it waits to hear where the builder was.
 */
const START = { builder: 0, index: null, step: 0, cure: null, aside: {}, held: [], isVisiting: false, isNew: false, joins: 0, count: 0, wasHelped: false, stopped: null };
const MOST_ASIDE = 19;

/** @type {any} */
export const place = {};
/** The cubes that are placed only for a try, or null. Nothing of a try is stored or sent. */
let tried = null;

export const isTrying = () => tried !== null;
export const isHolding = () => Boolean(linkedKey && site.wall && place.builder) && !isTrying();
export const recall = () => Object.assign(place, START, forGood.get(NAME));
/** Returns whether the browser has stored it. */
export const note = (changes) => Object.assign(place, changes) && !isTrying() && forGood.set(NAME, place);

export function tryAs(builder) {
  tried = new Set();
  Object.assign(place, START, { builder });
}

export function stopTrying() {
  tried = null;
  recall();
}

export const placed = () => tried ?? site.placed;

export function setPlaced(index, isPlaced) {
  if (tried) tried[isPlaced ? "add" : "delete"](index);
  else site.place(index, isPlaced);
  if (isPlaced) note({ held: place.held.filter((each) => each !== index), wasHelped: false });
}

/** The step and any cure of each cube that is begun and not placed, by its index. */
export function begun() {
  const [{ index, step, cure, aside }, done] = [place, placed()];
  const others = Object.entries(aside).filter(([each]) => Number(each) !== index).slice(-MOST_ASIDE);
  const inHand = index !== null && (step || cure) ? [[index, { step, cure }]] : [];
  return Object.fromEntries([...others, ...inHand].filter(([each]) => !done.has(Number(each))));
}

export function takeUp(index) {
  const aside = begun();
  note({ index, step: 0, cure: null, ...aside[index], aside, isVisiting: index !== null && !isOwn(index) });
}

/** The indexes of this builder's cubes, in the order to build them. */
export const share = () => site.wall.cubes.flatMap((cube, index) => (builderOf(cube) === place.builder ? [index] : []));

export const isOwn = (index) => builderOf(site.wall.cubes[index]) === place.builder;

/** The phone begins only what it holds. Another builder's cube can be looked at, and put right. */
export const mustWait = (index) => isHolding() && !place.held.includes(index) && !placed().has(index) && (isOwn(index) || !place.cure);

/** The first that is not placed after the one in hand, or else from the start; or null. Those that are held come first. */
export function nextCube() {
  const [own, done] = [share(), placed()];
  const from = own.indexOf(place.index) + 1;
  const left = [...own.slice(from), ...own].filter((index) => !done.has(index));
  return left.find((index) => place.held.includes(index)) ?? left[0] ?? null;
}

export function previousCube() {
  const [own, done] = [share(), placed()];
  return (own.includes(place.index) ? own[own.indexOf(place.index) - 1] : own.filter((index) => done.has(index)).pop()) ?? null;
}

recall();
