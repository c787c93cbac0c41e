// The server's reply to a call, as part of what follows from the page's state.
import * as api from "./api.js";
import { redraw } from "./page.js";

const PENDING = { isPending: true };

export class Reply {
  /** The last value that came, and the options that it answers. It may be out of date. */
  last = null;
  lastAsked = null;
  #known = {};
  #asking = null;

  constructor(kind) {
    this.kind = kind;
  }

  /** `{ value }`, `{ problem }` or `{ isPending }` for just these options. The page is drawn again when that changes. */
  to(options) {
    const question = JSON.stringify(options);
    if (this.#asking && this.#asking.question !== question) this.#asking.patience.abort();
    if (this.#known.question === question) return this.#known;
    if (!this.#asking) this.#ask(question, options); // One at a time, however fast a slider moves.
    return PENDING;
  }

  /** Spares a call whose value the page can tell. */
  assume(options, value) {
    this.#known = { question: JSON.stringify(options), value };
    this.last = value;
    this.lastAsked = options;
  }

  async #ask(question, options) {
    this.#asking = { question, patience: new AbortController() };
    try {
      this.assume(options, await api.call(this.kind, options, this.#asking.patience.signal));
    } catch (problem) {
      if (problem.name !== "AbortError") this.#known = { question, problem };
    }
    this.#asking = null;
    redraw();
  }
}
