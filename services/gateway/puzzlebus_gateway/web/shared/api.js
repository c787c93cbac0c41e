import { el } from "./dom.js";

const ROOT = "/api/v1";
export const ENDINGS = ["done", "failed", "cancelled"];

let tokenAsked = null;

/** A cookie, so that links, pictures and websockets carry the token too. */
function askForToken() {
  tokenAsked ??= new Promise((resolve) => {
    const input = el("input", { type: "password", required: true });
    const form = el("form", { method: "dialog", className: "stack" },
      el("label", {}, "This server needs its access token", input),
      el("button", { className: "primary" }, "Continue"));
    const dialog = document.body.appendChild(el("dialog", {}, form));
    dialog.onclose = () => {
      const secure = location.protocol === "https:" ? "; secure" : "";
      document.cookie = `puzzlebus-token=${encodeURIComponent(input.value)}; path=/api; samesite=strict${secure}`;
      dialog.remove();
      tokenAsked = null;
      resolve();
    };
    dialog.showModal();
  });
  return tokenAsked;
}

async function send(method, path, body) {
  const response = await fetch(`${ROOT}/${path}`, { method, body }).catch(() => {
    throw Object.assign(new Error("the server cannot be reached"), { status: 503 });
  });
  if (response.status === 401) return askForToken().then(() => send(method, path, body));
  const answer = await response.json().catch(() => ({ detail: response.statusText }));
  if (response.ok) return answer;
  throw Object.assign(new Error(answer.detail), answer, { status: response.status });
}

const jobPath = (id) => `jobs/${encodeURIComponent(id)}`;

export const upload = async (file) => (await send("POST", "pictures", file)).picture;
export const call = (kind, options = {}) => send("POST", `calls/${kind}`, JSON.stringify(options));
export const submit = async (request) => (await send("POST", "jobs", JSON.stringify(request))).id;
export const status = (id) => send("GET", jobPath(id));
export const cancel = (id) => send("DELETE", jobPath(id));
export const fileUrl = (id, name, options = {}) =>
  `${ROOT}/${jobPath(id)}/files/${name}?${new URLSearchParams(options)}`.replace(/\?$/, "");

/** Passes on each event once, reconnecting as needed, and resolves to the job's last status. */
export async function follow(id, onEvent = () => {}) {
  let [after, ended] = [0, false];
  for (;;) {
    if (!ended) {
      const socket = new WebSocket(`${location.origin.replace("http", "ws")}${ROOT}/${jobPath(id)}/events?after=${after}`);
      socket.onmessage = ({ data }) => {
        const event = JSON.parse(data);
        [after, ended] = [event.seq, ENDINGS.includes(event.type)];
        onEvent(event);
      };
      await new Promise((resolve) => (socket.onclose = resolve));
    }
    try {
      const job = await status(id);
      if (ended) return job;
    } catch (error) {
      if (error.status < 500) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, 500));
  }
}
