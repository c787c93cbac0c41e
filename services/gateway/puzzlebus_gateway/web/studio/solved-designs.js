// @ts-check
// The designs that this tab has lately solved. A job's request alone does not say which stickers were one stroke.
import { pick, usualValues } from "../shared/page.js";
import { forThisTab } from "../shared/storage.js";

const REMEMBERED = 5;

/** @type {() => [string, object][]} */
const all = () => forThisTab.get("designs") ?? [];

/** @param {string} job */
export function keep(job) {
  forThisTab.set("designs", [...all(), [job, pick(...Object.keys(usualValues()))]].slice(-REMEMBERED));
}

/** @type {(job: string) => object | undefined} */
export const of = (job) => all().find(([id]) => id === job)?.[1];
