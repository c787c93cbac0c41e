// A job on a page: its progress in #status, and a button that stops it.
import * as api from "./api.js";
import { $, el } from "./dom.js";

let current = null;

/** Stops the page's job, whose result is no longer wanted. */
export function abandon() {
  current?.id.then(api.cancel).catch(() => {});
  current = null;
  $("#status").replaceChildren();
}

/** Resolves to the job, with its result or the best so far. Never resolves once it is abandoned. */
export async function solve(request, onEvent = () => {}) {
  abandon();
  const mine = (current = { id: api.submit(request) });
  const [stage, bar] = [el("p", { role: "status" }, "waiting for a worker"), el("progress", { "aria-label": "Progress" })];
  const stop = el("button", { type: "button", onclick: () => mine.id.then(api.cancel) }, "Stop");
  $("#status").replaceChildren(stage, bar, stop);
  const show = (event) => {
    const { data } = event;
    if (current !== mine) return;
    if (event.type === "part") bar.value += 1;
    if (event.type === "progress" && data.stage !== "best so far") {
      stage.textContent = data.stage;
      if (data.parts ?? data.total) Object.assign(bar, { max: data.parts ?? data.total, value: data.done ?? 0 });
    }
    onEvent(event);
  };
  const job = await mine.id.then((id) => api.follow(id, show)).catch((error) => ({ error: { detail: error.message } }));
  if (current !== mine) return new Promise(() => {});
  current = null;
  abandon();
  if (job.error || !job.result) throw new Error(job.error?.detail ?? "it was stopped before it had an answer");
  return job;
}

export const proof = ({ optimal, lower_bound }) =>
  optimal ? "proven shortest" : `not proven shortest: at least ${lower_bound} are needed`;

addEventListener("pagehide", abandon);
