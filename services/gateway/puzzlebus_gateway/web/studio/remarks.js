// What the studio says of a design: its effort, its facts, and what is wrong with it.
import { PACE } from "/facts.js";
import { $, say } from "../shared/dom.js";
import { state } from "../shared/page.js";
import { explained, whyGone } from "../shared/problems.js";
import { cubesIn, describe } from "../shared/wall.js";
import { counted } from "../shared/words.js";
import * as sides from "./sides.js";

const UPLOADS = { picture: "picture", back: "back picture", after: "old wall" };

function duration(seconds) {
  const minutes = Math.ceil(seconds / 60);
  return minutes < 90 ? counted(minutes, "minute") : counted(Math.round(minutes / 6) / 10, "hour");
}

function effort(preview) {
  const least = preview.building_seconds;
  const most = Math.max(2 * least, PACE.slowestCube * cubesIn(preview));
  const each = (preview.total_moves / cubesIn(preview)).toFixed(2);
  const figures = `${counted(preview.total_moves, "turn")}, ${each} a cube: ${duration(least)} to ${duration(most)} for one beginner.`;
  const isFromItsFile = state.saved && (preview.pictures === 2 || !preview.changed) && !preview.draft && !state.after;
  return [
    preview.draft && "This is a draft: some stickers will change.",
    preview.pictures === 2 ? `Roughly ${figures}` : figures,
    state.solver !== "optimal" && `That is with the fewest moves; the ${state.solver} solver takes several times as many.`,
    "after_wall" in preview && (isFromItsFile ? "That is from the old wall's cubes." : "That is from solved cubes; those of the old wall may take more."),
  ].filter(Boolean).join(" ");
}

function givingWay({ gave_way = {}, draft }) {
  const isInTheNotes = sides.both()[1]?.is_saved_back;
  const counts = Object.entries(gave_way).filter(([, places]) => places.length).map(([side, places]) => `${counted(places.length, "sticker")} of the ${side}`);
  return counts.length && !isInTheNotes ? [`${draft ? "About " : ""}${counts.join(" and ")} must give way.`] : [];
}

/** `mend(offer)` takes up the service's offer. */
export function draw(view, touchedUp, mend) {
  const [{ previews: [preview], isCurrent }, fault] = [view, view.problem ?? touchedUp.problem];
  say($("#fault"), fault && explained(fault));
  Object.assign($("#mend"), { hidden: !fault?.offer, onclick: () => mend(fault.offer) });
  // The old figures stay, dimmed, while new ones are on their way, so that nothing jumps.
  if (touchedUp.value) say($("#effort"), effort(touchedUp.value));
  else if (!preview) say($("#effort"), fault ? "" : "Making the preview… The very first photograph can take a minute or two.");
  const notes = (touchedUp.value || preview)?.notes ?? [];
  say($("#facts"), preview && [describe(preview), ...notes, ...givingWay(preview)].join(" "));
  $("#effort").ariaBusy = !touchedUp.value;
  $("#facts").ariaBusy = !isCurrent;
}

/** `lost` names the upload that the `problem` is about, if one is gone. */
export function drawLoss(lost, problem) {
  const advice = `Choose the same ${lost === "after" ? "mosaic.json" : "picture"} again, and your crop, settings and touch-ups will be as you left them.`;
  $("#gone").hidden = !lost;
  $("#samples").hidden = Boolean(lost);
  say($("#gone p"), lost && `This design's ${UPLOADS[lost]} is gone. ${whyGone(problem)} ${advice}`);
}
