// The kept walls that this browser has organised, the newest first.
import * as api from "./api.js";
import { wallPath } from "./kept.js";
import { isGone } from "./problems.js";
import { send } from "./requests.js";
import { forGood } from "./storage.js";

export const list = () => forGood.get("walls") ?? [];
export const forget = (key) => forGood.set("walls", list().filter((own) => own.key !== key));

/** `origin` has the number of builders that it was kept for. */
export function remember(key, { title, columns, rows }, origin = {}) {
  if (list().some((own) => own.key === key)) return;
  forGood.set("walls", [{ key, title, columns, rows, since: Date.now(), ...origin }, ...list()]);
}

const turnsIn = ({ cubes }) => JSON.stringify(cubes.map(({ row, column, front, back, moves, algorithm, start }) => [row, column, front, back, moves, algorithm, start]));

async function asTwin({ key, since }, mosaic) {
  try {
    const { keys, wall } = await send({ path: wallPath(key), ifSilent: "repeat" });
    return turnsIn(wall) === turnsIn(mosaic) ? [{ keys, builders: wall.builders ?? 1, kept: since }] : [];
  } catch (problem) {
    if (!isGone(problem)) throw problem;
    forget(key);
    return [];
  }
}

/** The kept walls that equal a job's: this browser's own, and any others that the server will tell of. */
export async function twinsOf(job, mosaic) {
  const alike = list().filter((own) => ["title", "columns", "rows"].every((name) => own[name] === mosaic[name]));
  const own = (await Promise.all(alike.map((each) => asTwin(each, mosaic)))).flat();
  const { walls } = await send({ path: `${api.jobPath(job)}/walls`, ifSilent: "repeat" });
  const others = walls.filter(({ keys }) => !own.some((twin) => twin.keys.organiser === keys.organiser));
  return [...own.map((twin) => ({ ...twin, isOwn: true })), ...others];
}
