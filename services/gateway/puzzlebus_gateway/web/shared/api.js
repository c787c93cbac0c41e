// The server's routes. A request waits out an outage, and says so, until its `signal` gives up.
// That never breaks off an attempt, so whatever the server has done, the caller hears of it.
import { connection } from "./notices.js";
import * as token from "./token.js";
import { sentence } from "./words.js";

const AWAY = "The server cannot be reached. Reconnecting… Your work is safe on this page.";
const [FIRST_RETRY, LONGEST_RETRY, SILENCE] = [300, 3000, 6000]; // ms

export function url(path, query = {}) {
  const search = String(new URLSearchParams({ ...query, ...token.inQuery() }));
  return `/api/v1/${path}${search && "?"}${search}`;
}

export const jobPath = (id) => `jobs/${encodeURIComponent(id)}`;

async function attempt({ method = "GET", path, query, body, headers, as = "json" }) {
  const response = await fetch(url(path, query), { method, body, headers });
  if (response.ok) return { answer: await response[as]() };
  const fromProxy = () => ({ detail: `the server answered ${response.status} ${response.statusText}`.trim() });
  return { problem: { ...await response.json().catch(fromProxy), status: response.status } };
}

const isPassing = ({ status, retryable }) => [502, 503, 504].includes(status) && retryable !== false;

function rest(milliseconds, signal) {
  const ends = AbortSignal.any([AbortSignal.timeout(milliseconds), signal].filter(Boolean));
  return new Promise((resolve) => (ends.aborted ? resolve() : (ends.onabort = resolve)));
}

async function send(request, signal) {
  // A network that drops everything refuses nothing, so only silence gives it away.
  const silence = request.isQuick && setTimeout(() => connection.set(request, AWAY), SILENCE);
  try {
    for (let wait = FIRST_RETRY; ; wait = Math.min(2 * wait, LONGEST_RETRY)) {
      signal?.throwIfAborted();
      const sentWith = token.edition();
      const { answer, problem } = await attempt(request).catch(() => ({ problem: { status: 503 } }));
      if (!problem) return answer;
      if (problem.status === 401) {
        clearTimeout(silence);
        if (sentWith === token.edition()) await token.ask();
      } else if (isPassing(problem)) {
        connection.set(request, problem.type ? `${sentence(problem.detail)} Trying again…` : AWAY);
        await rest(wait, signal);
      } else {
        throw Object.assign(new Error(problem.detail), problem);
      }
    }
  } finally {
    clearTimeout(silence);
    connection.clear(request);
  }
}

/** An option that is null is left to the service. */
const json = (options) => JSON.stringify(Object.fromEntries(Object.entries(options).filter(([, value]) => value !== null)));

export const upload = async (file, signal) => (await send({ method: "POST", path: "pictures", body: file }, signal)).picture;
export const call = (kind, options, signal) => send({ method: "POST", path: `calls/${kind}`, body: json(options) }, signal);
export const status = (id, signal) => send({ path: jobPath(id), isQuick: true }, signal);
export const cancel = (id) => send({ method: "DELETE", path: jobPath(id), isQuick: true });
export const file = (path, query) => send({ path, query, as: "blob" });

/** With a key, so that a request which is sent again is still one job. */
export async function submit(request, signal) {
  const headers = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
  return (await send({ method: "POST", path: "jobs", body: json(request), headers }, signal)).id;
}
