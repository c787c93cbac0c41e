// @ts-check
// A symbol in place of each colour's letters, for whoever ticks a box of the class `symbols`.
// @ts-expect-error The server makes this module.
import { SYMBOLS } from "/facts.js";
import * as own from "./own.js";

/** It keeps a phone from drawing the heart as a red emoji. */
const AS_TEXT = "\ufe0e";

/** Fires "change". */
export const choice = new EventTarget();

/** @type {(letter: string) => string} */
export const symbolOf = (letter) => SYMBOLS[letter] + AS_TEXT;

/** @type {(letter: string, letters: string) => string} */
export const markOf = (letter, letters) => (own.get("symbols") && letter in SYMBOLS ? symbolOf(letter) : letters);

const boxes = /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("input.symbols"));

function show() {
  const isChosen = Boolean(own.get("symbols"));
  document.documentElement.classList.toggle("with-symbols", isChosen);
  for (const box of boxes) box.checked = isChosen;
  for (const sticker of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-colour]"))) {
    sticker.textContent = markOf(sticker.dataset.colour ?? "", sticker.dataset.letters ?? "");
  }
  choice.dispatchEvent(new Event("change"));
}

for (const box of boxes) {
  box.addEventListener("input", () => {
    own.set("symbols", box.checked);
    show();
  });
}
show();
