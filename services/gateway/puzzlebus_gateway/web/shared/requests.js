// A request waits out an outage, and says so, until its `signal` gives up.
import { _, code } from "./language.js";
import { outage } from "./notices.js";
import * as token from "./token.js";
import { sentence } from "./words.js";

const AWAY = _("The server cannot be reached. Reconnecting… Your work is safe on this page.");
const SLOW = _("The server is taking a long time to answer.");
const FIRST_RETRY = 300; // ms
const LONGEST_RETRY = 3000;
/** A network that drops everything refuses nothing, so only silence gives it away. */
const SILENCE = 6000;

export function url(path, query = {}) {
  const search = String(new URLSearchParams({ ...query, ...token.inQuery() }));
  return `/api/v1/${path}${search && "?"}${search}`;
}

export function stopIfAborted(signal) {
  if (signal?.aborted) throw new DOMException("", "AbortError");
}

function onAbort(signal, action) {
  if (signal?.aborted) action();
  else signal?.addEventListener("abort", action);
}

export function rest(milliseconds, signal) {
  return new Promise((resolve) => {
    setTimeout(resolve, milliseconds);
    onAbort(signal, resolve);
  });
}

/** Resolves to `{ answer }`, to `{ problem }`, or to neither if nothing came back. */
async function attempt(request, signal, patience) {
  const { method = "GET", path, query, body, headers, as = "json", ifSilent } = request;
  const breaker = new AbortController();
  const silence = setTimeout(() => {
    if (ifSilent === "repeat") breaker.abort();
    if (ifSilent !== "wait") return;
    outage.set(request, SLOW);
    onAbort(signal, () => breaker.abort());
  }, patience);
  try {
    const response = await fetch(url(path, query), { method, body, headers: { ...headers, "Puzzlebus-Language": code }, signal: breaker.signal });
    clearTimeout(silence);
    if (response.ok) return { answer: await response[as]() };
    const fromProxy = () => ({ detail: `the server answered ${response.status} ${response.statusText}`.trim() });
    return { problem: { ...await response.json().catch(fromProxy), status: response.status } };
  } catch {
    clearTimeout(silence);
    return {};
  }
}

const isPassing = ({ status, retryable }) => [429, 502, 503, 504].includes(status) && retryable !== false;

/**
 * `request.ifSilent` is "repeat" for one that is answered at once, and "wait" for one that may be slow.
 * One that `mustBeHeard` is not given up while the server may have acted on it.
 */
export async function send(request, signal) {
  try {
    for (let tries = 0; ; tries++) {
      stopIfAborted(signal);
      const sentWith = token.edition();
      const { answer, problem } = await attempt(request, signal, SILENCE * Math.min(2 ** tries, 10));
      if (answer) return answer;
      if (problem?.status === 401) {
        if (sentWith === token.edition()) await token.ask();
        continue;
      }
      if (problem && !isPassing(problem)) throw Object.assign(new Error(problem.detail), problem);
      const isRefusal = Boolean(problem?.type);
      if (request.mustBeHeard && !isRefusal) signal = null;
      outage.set(request, isRefusal ? `${sentence(problem.faults?.[0].reason ?? problem.detail)} ${_("Trying again…")}` : AWAY);
      await rest(Math.min(FIRST_RETRY * 2 ** tries, LONGEST_RETRY), signal);
    }
  } finally {
    outage.clear(request);
  }
}
