// The mosaic job that a page's `?job=` names, and what to tell a visitor when it gives no wall.
import { $, el, fill } from "./dom.js";
import { explained, isGone, whyGone } from "./problems.js";

export const id = new URLSearchParams(location.search).get("job") ?? "";

/** Another page, for the same job. */
export const pageFor = (path) => `${path}?job=${encodeURIComponent(id)}`;

const link = (href, text) => el("a", { href, className: "button primary" }, text);
const afresh = () => link("/", "Open the studio");
const redesign = () => link(pageFor("/"), "Open its design");

function trouble({ job, problem }) {
  if (!id) return ["This link names no wall", "It may have been cut short. Ask for it again, or make a wall.", afresh()];
  if (isGone(problem) && !job) {
    const heading = problem.kept_for ? "This wall has expired" : "There is no wall at this link";
    return [heading, `${whyGone(problem)} If you have its mosaic.json, open that in the studio to get the same wall again.`, afresh()];
  }
  if (job && job.kind !== "mosaic") return ["This link is not for a wall", "It belongs to another kind of puzzle.", afresh()];
  if (problem) return ["This wall could not be made", explained(problem), job ? redesign() : afresh()];
  if (job?.state === "cancelled") return ["This wall was cancelled", "Its picture and settings are kept, so you can make the guide again.", redesign()];
  return null;
}

export const finishedWall = (run) => (run.isOver && !trouble(run) ? run.result : null);

/** Gives #trouble a cause, a next step and a link, or hides it if the run is well. Returns whether it is shown. */
export function showTrouble(run) {
  const [heading, advice, way] = trouble(run) ?? [];
  fill($("#trouble"), [heading], () => (heading ? [el("h1", {}, heading), el("p", {}, advice), el("p", {}, way)] : []));
  $("#trouble").hidden = !heading;
  return Boolean(heading);
}
