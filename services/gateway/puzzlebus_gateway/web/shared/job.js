// A page's place for one kind of job. The job belongs to the question that it was started for:
// when the state gives another, the job is stopped and its answer is gone.
import { OPTIONS } from "/facts.js";
import { checkpoint } from "./address.js";
import * as api from "./api.js";
import { reveal } from "./dom.js";
import { companions, redraw, state, update, usualValues } from "./page.js";
import { Run } from "./run.js";
import { StatusView } from "./status.js";

const anySeed = () => Math.floor(Math.random() * 2 ** 48);

function digest(text) {
  let sum = 0;
  for (const character of text) sum = (Math.imul(sum, 31) + character.codePointAt(0)) >>> 0;
  return sum.toString(36);
}

/** Jobs that Back or Forward has left running, to be found again. Starting another shows that they are not wanted. */
const leftInHistory = new Set();

function stopThoseLeft() {
  for (const id of leftInHistory) api.cancel(id).catch(() => {});
  leftInHistory.clear();
}

export class Job {
  #run = null;
  #question = null;
  #started = null;
  #idInState = null;
  #view;

  /**
   * `question()` is the request, as far as it decides the answer. `prepare(request, signal)` may finish it.
   * The state keeps the job's id and a digest of its question under `key`. Without a key, a reload forgets the job.
   * The names in `resets` get their usual values whenever the answer goes. `box` shows how the job is doing.
   * A job that makes a puzzle `replaces` a value of the state, and is dropped if that is edited meanwhile.
   * With `handOver(id)`, another page takes the job once the server has accepted it.
   */
  constructor({ question, box, key = null, resets = [], replaces = null, handOver = null, prepare = (request) => request }) {
    Object.assign(this, { question, key, resets, replaces, handOver, prepare });
    this.#view = new StatusView(box, () => this.#run.stop());
    companions.push(this);
  }

  get id() { return this.#run?.id; }
  get request() { return this.#run?.job?.request; }
  get isRunning() { return Boolean(this.#run) && !this.#run.isOver; }
  get problem() { return this.#run?.problem ?? null; }
  get best() { return this.#run?.result ?? null; }
  get answer() { return this.isRunning ? null : this.best; }

  /** Resolves to the answer, or to null if there is none or the question has changed. A double click starts one job. */
  async start(more = {}) {
    const request = { ...this.question(), ...more };
    if (this.isRunning && this.#started === JSON.stringify(request)) return null;
    stopThoseLeft();
    this.clear();
    const run = this.#adopt(new Run());
    this.#started = JSON.stringify(request);
    if ("seed" in OPTIONS[request.kind]) request.seed = anySeed();
    const ending = run.submit((signal) => this.prepare(request, signal), (id) => this.#onAccepted(id));
    redraw();
    reveal(this.#view.box);
    await ending;
    return run === this.#run ? this.answer : null;
  }

  /** Back returns to an answer that goes. The caller draws the page again. */
  clear() {
    if (this.key && this.best) checkpoint();
    this.forget();
    for (const name of [this.key, ...this.resets].filter(Boolean)) state[name] = usualValues()[name];
  }

  forget() {
    this.#run?.abandon();
    this.#run = this.#idInState = null;
  }

  review() {
    const asked = this.#asked();
    const [id, askedThen] = state[this.key]?.split("~") ?? [];
    const isInHistory = this.#idInState && this.#idInState !== id;
    if (isInHistory && this.isRunning) {
      this.#run.leave();
      if (this.#run.isOurs) leftInHistory.add(this.#idInState);
    }
    if (id && askedThen !== digest(asked)) this.clear();
    if (isInHistory || this.#question !== asked) this.forget();
    if (state[this.key] && !this.#run) this.#resume(id);
  }

  /** A failure may have been the fault of any field, even one that is no part of the question. */
  onEdit() {
    if (this.#run?.isOver && !this.best) this.clear();
  }

  show() {
    this.#view.show(this.#run);
  }

  #resume(id) {
    leftInHistory.delete(id);
    this.#idInState = id;
    this.#adopt(new Run()).resume(id);
  }

  #onAccepted(id) {
    if (this.key) {
      this.#idInState = id;
      update({ [this.key]: `${id}~${digest(this.#question)}` });
    } else if (this.handOver) {
      this.#run.leave();
      this.handOver(id);
    }
  }

  #asked() {
    return JSON.stringify([this.question(), state[this.replaces]]);
  }

  #adopt(run) {
    this.#run = run;
    this.#question = this.#asked();
    this.#started = null;
    return run;
  }
}
