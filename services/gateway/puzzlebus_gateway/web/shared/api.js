// The server's routes.
import { MAX_PICTURE_BYTES } from "/facts.js";
import { send } from "./requests.js";

export const jobPath = (id) => `jobs/${encodeURIComponent(id)}`;

/** An option that is null is left to the service. */
const json = (options) => JSON.stringify(Object.fromEntries(Object.entries(options).filter(([, value]) => value !== null)));

export const call = (kind, options, signal) => send({ method: "POST", path: `calls/${kind}`, body: json(options), ifSilent: "wait" }, signal);
export const status = (id, signal) => send({ path: jobPath(id), ifSilent: "repeat" }, signal);
export const cancel = (id) => send({ method: "DELETE", path: jobPath(id), ifSilent: "repeat" });
export const erase = (path) => send({ method: "DELETE", path, query: { erase: true }, ifSilent: "wait" });
export const file = (path, query) => send({ path, query, as: "blob" });

/** The file is read first, or one that cannot be read would look like an outage. */
export async function upload(picture, signal) {
  if (picture.size > MAX_PICTURE_BYTES) throw new Error(`the picture is larger than the limit of ${MAX_PICTURE_BYTES / 2 ** 20} MB`);
  const body = await picture.arrayBuffer().catch(() => {
    throw new Error(`${picture.name} cannot be read; it may be a folder, or have been moved`);
  });
  return (await send({ method: "POST", path: "pictures", body }, signal)).picture;
}

/** So that a request which is sent again still takes effect only once. */
const once = () => ({ "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") });

export const keepWall = (job, builders, printing) => send({ method: "POST", path: "walls", body: json({ job, builders, printing }), headers: once(), ifSilent: "wait" });

export async function submit(request, signal) {
  return (await send({ method: "POST", path: "jobs", body: json(request), headers: once(), ifSilent: "repeat", mustBeHeard: true }, signal)).id;
}
