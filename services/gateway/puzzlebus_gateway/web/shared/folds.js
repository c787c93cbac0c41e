// @ts-check
// A fold is a <details> with an id. It stays as the user left it, on this visit and the next.
import { forGood } from "./storage.js";

/** @type {() => string[]} */
const opened = () => forGood.get("folds") ?? [];

/** @param {(fold: HTMLDetailsElement) => void} [onToggle] */
export function rememberFolds(onToggle) {
  for (const fold of document.querySelectorAll("details")) {
    fold.open = opened().includes(fold.id);
    fold.addEventListener("toggle", () => {
      const others = opened().filter((id) => id !== fold.id);
      forGood.set("folds", fold.open ? [...others, fold.id] : others);
      onToggle?.(fold);
    });
  }
}
