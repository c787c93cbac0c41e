// What concerns the whole page: a lost connection, a transfer under way, and a failure.
import { $, say } from "./dom.js";
import { explained } from "./problems.js";

/** A notice stands for as long as anything has a reason for it. */
class Notice extends EventTarget {
  #reasons = new Map();

  constructor(element) {
    super();
    this.element = element;
  }

  get isShown() { return this.#reasons.size > 0; }

  set(owner, text) {
    if (this.#reasons.get(owner) === text) return;
    if (text) this.#reasons.set(owner, text);
    else this.#reasons.delete(owner);
    say(this.element, [...new Set(this.#reasons.values())].join(" "));
    this.dispatchEvent(new Event("change"));
  }

  clear(owner) {
    this.set(owner, undefined);
  }
}

export const outage = new Notice($("#connection"));
const activity = new Notice($("#activity"));

export async function during(text, work) {
  activity.set(work, text);
  try {
    return await work;
  } finally {
    activity.clear(work);
  }
}

export function complain(text) {
  $("#problem span").textContent = text;
  $("#problem").hidden = !text;
}

/** An event handler whose failure is shown on the page. */
export const guarded = (action) => async (...values) => {
  complain("");
  try {
    await action(...values);
  } catch (error) {
    if (error.name !== "AbortError") complain(explained(error));
  }
};

$("#problem button").onclick = () => complain("");
