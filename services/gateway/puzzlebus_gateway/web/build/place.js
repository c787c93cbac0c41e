// Where this builder is. It is in the browser's storage and not in the address, so the Back key cannot undo it.
import { KeptWall, builderOf, linkedKey } from "../shared/kept.js";
import { id as linkedJob } from "../shared/linked-wall.js";
import { forGood } from "../shared/storage.js";
import { UnsharedWall } from "./unshared.js";

export const site = linkedKey ? new KeptWall(linkedKey) : new UnsharedWall(linkedJob);

const NAME = `place.${site.key}`;
/** `index` is the cube in hand, and `step` how far it is. A `cure` replaces its moves. */
const START = { builder: 0, index: forGood.get(`building.${site.key}`), step: 0, cure: null };

export const place = {};
export const recall = () => Object.assign(place, START, forGood.get(NAME));
/** Returns whether the browser has stored it. */
export const note = (changes) => forGood.set(NAME, Object.assign(place, changes));
export const takeUp = (index) => note({ index, step: 0, cure: null });

/** The indexes of this builder's cubes, in the order to build them. */
export const share = () => site.wall.cubes.flatMap((cube, index) => (builderOf(cube) === place.builder ? [index] : []));

/** The first that is not placed after the one in hand, or else from the start; or null. */
export function nextCube() {
  const [own, { placed }] = [share(), site];
  const from = own.indexOf(place.index) + 1;
  return [...own.slice(from), ...own].find((index) => !placed.has(index)) ?? null;
}

export function previousCube() {
  const own = share();
  return (own.includes(place.index) ? own[own.indexOf(place.index) - 1] : own.findLast((index) => site.placed.has(index))) ?? null;
}

recall();
