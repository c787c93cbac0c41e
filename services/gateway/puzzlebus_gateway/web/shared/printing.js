// @ts-check
// How the guide is printed. A job's page and the organiser's share these fields, and what the user has chosen in them.
import { $ } from "./dom.js";
import { listLanguages, preferred } from "./language.js";
import * as own from "./own.js";
import { pick } from "./page.js";

/** @type {own.Name[]} */
const USERS_OWN = ["paper", "language", "young", "black_and_white", "symbols", "cards", "undo"];
export const NAMES = [...USERS_OWN, "block"];

listLanguages($("[name=language]"));

/** Call it once the page is open. */
export const rememberChoices = () => own.keepFields(...USERS_OWN);

/** The user's own choices, unless the wall was given others. @param {Record<string, unknown>} given */
export function usual(given) {
  const asked = Object.entries(given).filter(([name]) => NAMES.includes(name));
  return { language: preferred, ...own.chosen(...USERS_OWN), ...Object.fromEntries(asked) };
}

/** For a file's query. */
export const chosen = () => Object.fromEntries(Object.entries(pick(...NAMES)).filter(([, value]) => value !== null && value !== ""));
