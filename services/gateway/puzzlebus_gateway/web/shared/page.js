// A page has one state. Only `update` changes it, and all that is shown follows from it.
import * as address from "./address.js";
import * as fields from "./fields.js";
import { complain, guarded, outage } from "./notices.js";

export const state = {};

/** Each may `review` the state, to bring it and itself in step, and then `show` itself. `onEdit` hears of typing. */
export const companions = [];

let usual = {};
let named = [];
let show = () => {};
let isDue = false;

export const pick = (...names) => Object.fromEntries(names.map((name) => [name, state[name]]));
export const usualValues = () => usual;

export function redraw() {
  for (const companion of companions) companion.review();
  for (const field of named) fields.write(field, state[field.name]);
  show();
  for (const companion of companions) companion.show?.();
  address.write(state, usual);
}

/** For news that may come faster than it can be drawn. */
export function redrawSoon() {
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    redraw();
  });
}

export function update(changes) {
  Object.assign(state, changes);
  redraw();
}

/** For a change that replaces the visitor's work: Back brings that back. */
export function replace(changes) {
  address.checkpoint();
  update(changes);
}

function restore(passing, options) {
  const isCutShort = address.isCutShort();
  try {
    update({ ...usual, ...passing, ...address.read(usual, options) });
    complain(isCutShort ? "This link has been cut short, so part of its work may be missing." : "");
  } catch {
    update(usual);
    complain("This link is damaged, perhaps cut short, so the page has started afresh.");
  }
}

/** A finger that only meant to scroll has already moved the slider that it landed on. */
function undoScrolledSliders() {
  let before = null;
  document.addEventListener("pointerdown", ({ target }) => (before = target.type === "range" ? { ...state } : null));
  document.addEventListener("pointercancel", () => before && update(before));
}

/**
 * The state has a value for each named field, and those of `kept` and `passing`. All but the last are in the address.
 * `onInput(name, value)` may give other changes than that one. `onSubmit` gets the value of the button.
 */
export function open({ kept = {}, passing = {}, draw, onInput = () => {}, onSubmit = () => {} }) {
  document.querySelectorAll("[data-option]").forEach(fields.declare);
  named = [...document.querySelectorAll("main [name]")];
  usual = { ...Object.fromEntries(named.map((field) => [field.name, fields.read(field)])), ...kept };
  show = draw;

  document.addEventListener("input", ({ target }) => {
    if (!named.includes(target)) return;
    const value = fields.read(target);
    complain("");
    for (const companion of companions) companion.onEdit?.();
    update(onInput(target.name, value) ?? { [target.name]: value });
  });
  document.addEventListener("focusout", ({ target }) => target.type === "number" && redrawSoon());
  document.querySelector("main").addEventListener("submit", (event) => {
    event.preventDefault();
    guarded(onSubmit)(event.submitter?.value);
  });
  document.addEventListener("keydown", fields.pressOnEnter);
  document.addEventListener("click", ({ target }) => target.closest("button") && complain(""), { capture: true });
  undoScrolledSliders();
  outage.addEventListener("change", redrawSoon);
  addEventListener("popstate", () => restore(passing));
  restore(passing, { orRemembered: true });
}
