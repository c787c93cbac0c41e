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

const ANOTHER = "You have kept this wall with another number of builders. This makes a second one, with other links and QR codes. Go on?";

/** The keys of a job's wall, which is kept now unless it was before; or null if the organiser thinks better of it. */
export async function keep(job, mosaic, builders) {
  const before = list().find((own) => own.job === job && own.builders === builders);
  if (!before && list().some((own) => own.job === job) && !confirm(ANOTHER)) return null;
  const keys = (before && await keysOf(before.key)) ?? await api.keepWall(job, builders);
  remember(keys.organiser, mosaic, { job, builders });
  return keys;
}
