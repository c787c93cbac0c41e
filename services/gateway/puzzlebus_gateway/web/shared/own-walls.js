// The kept walls that this browser has organised, the newest first.
import * as api from "./api.js";
import { wallPath } from "./kept.js";
import { isGone } from "./problems.js";
import { send } from "./requests.js";
import { forGood } from "./storage.js";

export const list = () => forGood.get("walls") ?? [];
export const forget = (key) => forGood.set("walls", list().filter((own) => own.key !== key));

/** `origin` has the job and the builders that it was kept from. */
export function remember(key, { title, columns, rows }, origin = {}) {
  if (list().some((own) => own.key === key)) return;
  forGood.set("walls", [{ key, title, columns, rows, since: Date.now(), ...origin }, ...list()]);
}

async function keysOf(key) {
  try {
    return (await send({ path: wallPath(key), ifSilent: "repeat" })).keys;
  } catch (problem) {
    if (!isGone(problem)) throw problem;
    forget(key);
    return null;
  }
}

/** The keys of a job's wall, which is kept now unless it was before. */
export async function keep(job, mosaic, builders) {
  const before = list().find((own) => own.job === job && own.builders === builders);
  const keys = (before && await keysOf(before.key)) ?? await api.keepWall(job, builders);
  remember(keys.organiser, mosaic, { job, builders });
  return keys;
}
