// @ts-check
// The jobs that this tab has started. They outlast a reload, but do not travel with a link.
import { forThisTab } from "./storage.js";

const REMEMBERED = 200;

/** @type {() => string[]} */
const all = () => forThisTab.get("jobs") ?? [];

/** @param {string} id */
export function add(id) {
  forThisTab.set("jobs", [...all(), id].slice(-REMEMBERED));
}

/** @type {(id: string) => boolean} */
export const has = (id) => all().includes(id);
