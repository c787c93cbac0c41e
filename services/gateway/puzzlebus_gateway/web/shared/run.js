// One job on the server, as far as this page has heard.
import * as api from "./api.js";
import { follow } from "./following.js";
import { redraw, redrawSoon } from "./page.js";
import * as ownJobs from "./own-jobs.js";
import { stopIfAborted } from "./requests.js";
import { sentence } from "./words.js";

export class Run {
  id = "";
  /** The last status, which has the `request`. */
  job = null;
  /** The best so far, and then the answer. */
  result = null;
  problem = null;
  isOver = false;
  isStopping = false;
  stage = "Sending…";
  note = "";
  /** `done` of `total`, where the stage can be measured. */
  progress = null;
  /** A `stage` and a `progress` that hide the job's own for as long as it is being prepared. */
  preparing = null;
  #isLeft = false;
  #patience = new AbortController();

  constructor(onEvent = () => {}) {
    this.onEvent = onEvent;
  }

  /** `request(signal)` gives the request. `onAccepted` hears of the id. */
  submit(request, onAccepted = () => {}) {
    return this.#toItsEnd(async (signal) => {
      this.id = await api.submit(await request(signal), signal);
      ownJobs.add(this.id);
      if (this.isStopping) this.#cancel();
      stopIfAborted(signal);
      onAccepted(this.id);
    });
  }

  resume(id) {
    this.id = id;
    this.stage = "Loading…";
    return this.#toItsEnd(() => {});
  }

  /** Whoever has only been given its link may watch it, and no more. */
  get isOurs() {
    return !this.id || ownJobs.has(this.id);
  }

  /** The job keeps its best so far. During an outage, this takes effect when the server is back. */
  stop() {
    if (this.isOver || this.isStopping || this.#isLeft || !this.isOurs) return;
    this.isStopping = true;
    if (this.id) this.#cancel();
    else this.#patience.abort();
    redrawSoon();
  }

  /** It goes on, and is no longer this page's to stop. */
  leave() {
    this.#isLeft = true;
  }

  /** Stops it, and hears no more of it. */
  abandon() {
    this.stop();
    this.#patience.abort();
  }

  #cancel() {
    api.cancel(this.id).catch(() => {}); // If the job is gone, following it will say so.
  }

  async #toItsEnd(begin) {
    const { signal } = this.#patience;
    try {
      await begin(signal);
      if (this.#isLeft) return;
      this.job = await follow(this.id, { signal, onStatus: (job) => this.#onStatus(job), onEvent: (event) => this.#onEvent(event) });
      this.result = this.job.result;
      this.problem = this.job.error;
    } catch (problem) {
      if (problem.name !== "AbortError") this.problem = problem;
    }
    this.isOver = true;
    redraw();
  }

  #onStatus(job) {
    if (job.state !== this.job?.state && !this.progress) this.stage = job.state === "queued" ? "Waiting for a worker." : "Working…";
    this.job = job;
    if (job.result) this.#offer(job.result);
    redrawSoon();
  }

  #onEvent(event) {
    const { type, data } = event;
    if (type === "part" && this.progress) this.progress.done += 1;
    if ("score" in data && type === "progress") {
      this.note = sentence(`${data.stage}: ${data.note}`);
      if (data.best) this.#offer(data.best);
    } else if (type === "progress" && data.stage !== "started") {
      const news = { stage: sentence(data.stage), progress: { done: data.done ?? 0, total: data.parts ?? data.total } };
      this.preparing = data.preparing ? news : null;
      if (!("preparing" in data)) Object.assign(this, news);
    }
    this.onEvent(event);
    redrawSoon();
  }

  /** After a reload the events start again from the first, and must not replace a better result. */
  #offer(result) {
    if (!(result.score < this.result?.score)) this.result = result;
  }
}
