// @ts-check
// What belongs to the user, and not to one design. The browser keeps it for every picture, tab and wall.
// Only the user's own hand changes it: opening a link or a saved wall never does.
import { forGood } from "./storage.js";

/** @typedef {"cubes" | "palette" | "without" | "cube_mm" | "scheme" | "paper" | "builders" | "title" | "language" | "young" | "black_and_white" | "symbols" | "cards" | "undo"} Name */

/** @type {(name: Name) => any} */
export const get = (name) => forGood.get(name);

/** @type {(name: Name, value: unknown) => boolean} */
export const set = (name, value) => forGood.set(name, value);

/** Those of these that the user has chosen. @param {Name[]} names */
export const chosen = (...names) => Object.fromEntries(names.map((name) => [name, get(name)]).filter(([, value]) => value !== null));

/** Keeps whatever is entered in the page's fields of these names. @param {Name[]} names */
export function keepFields(...names) {
  for (const name of names) {
    document.querySelector(`[data-option$=".${name}"], [name="${name}"]`)?.addEventListener("input", ({ target }) => {
      const { type, value, checked, validity } = /** @type {HTMLInputElement} */ (target);
      if (!validity.valid) return;
      if (type === "number") set(name, Number(value) || null);
      else set(name, type === "checkbox" ? checked : value);
    });
  }
}
