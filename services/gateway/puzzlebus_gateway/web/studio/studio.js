// The state is a design. The wall that is solved is always the one on the canvas.
import { OPTIONS } from "/facts.js";
import * as address from "../shared/address.js";
import * as api from "../shared/api.js";
import { $, say } from "../shared/dom.js";
import { Job } from "../shared/job.js";
import { id as linkedJob, showTrouble } from "../shared/linked-wall.js";
import { during } from "../shared/notices.js";
import { companions, open, pick, redraw, state, update } from "../shared/page.js";
import { explained, isGone, whyGone } from "../shared/problems.js";
import { Reply } from "../shared/reply.js";
import { CLASSIC } from "../shared/stickers.js";
import { describe } from "../shared/wall.js";
import { counted } from "../shared/words.js";
import * as cropper from "./cropper.js";
import * as easel from "./easel.js";
import * as gallery from "./gallery.js";
import * as look from "./look.js";
import { designOf, listenForFiles } from "./opening.js";
import * as palettes from "./palettes.js";
import { frameOf, fromEdits } from "./touch-ups.js";

const [inspecting, previewing, counting] = ["inspect", "preview", "preview"].map((kind) => new Reply(kind));

/** A value of the state that is named after an option goes into the request with no code of its own. */
const optionsOf = (kind) => pick(...Object.keys(OPTIONS[kind]).filter((name) => name in state));

/** Everything that decides the stickers, but for the touch-ups, which the page lays on by itself. */
const asked = () => ({
  ...optionsOf("preview"),
  ...look.options(),
  cubes: state.cubes || null,
  background: state.auto_background ? null : state.background,
});

const framing = () => Object.fromEntries(Object.entries(asked()).filter(([name]) => !(name in look.options())));

/** The newest preview of this picture, and whether it is of the design as it now is. */
function shown() {
  const { value, problem } = previewing.to(asked());
  const { last, lastAsked } = previewing;
  const preview = lastAsked?.picture === state.picture ? last : null;
  return { preview, frame: preview && frameOf(preview, lastAsked.rotate), isCurrent: Boolean(value), problem };
}

/** Until that job's design has been opened. */
const namesAJob = () => new URLSearchParams(location.search).has("job");
const isPictureGone = () => Boolean(state.picture) && isGone(shown().problem);

function effort(preview) {
  const minutes = Math.ceil(preview.building_seconds / 60);
  const time = minutes < 90 ? counted(minutes, "minute") : counted(Math.round(minutes / 6) / 10, "hour");
  const each = (preview.total_moves / (preview.columns * preview.rows)).toFixed(2);
  const more = state.solver === "optimal" ? "" : ` That is with the fewest moves; the ${state.solver} solver takes several times as many.`;
  return `${counted(preview.total_moves, "turn")}, ${each} a cube: about ${time} for one beginner.${more}`;
}

function drawWords({ preview, frame, isCurrent, problem }) {
  const edits = isCurrent ? easel.touchUpsOn(preview, frame).edits : [];
  const touchedUp = edits.length ? counting.to({ ...asked(), edits }) : { value: isCurrent && preview };
  const fault = problem ?? touchedUp.problem;
  say($("#fault"), fault && explained(fault));
  // The old figures stay, dimmed, while new ones are on their way, so that nothing jumps.
  if (touchedUp.value) say($("#effort"), effort(touchedUp.value));
  else if (!preview) say($("#effort"), fault ? "" : "Making the preview…");
  say($("#facts"), preview && [describe(preview), ...preview.notes].join(" "));
  $("#effort").ariaBusy = !touchedUp.value;
  $("#facts").ariaBusy = !isCurrent;
}

function drawDesign() {
  const view = shown();
  const { preview, frame, isCurrent } = view;
  easel.draw(preview, frame, isCurrent);
  cropper.draw(inspecting.to({ ...pick("picture", "rotate"), thumbnail: true }).value, preview, isCurrent);
  look.draw(preview);
  palettes.draw();
  gallery.draw(framing(), preview);
  drawWords(view);
  // A job's touch-ups must be placed on the wall that they were made for, unless that wall cannot be had.
  $("#options").inert = state.job_edits.length > 0 && state.failedPicture !== state.picture;
  $("#solve").disabled = !isCurrent || solving.isRunning;
}

function draw() {
  const isOpen = !namesAJob();
  const isDesigning = isOpen && Boolean(state.picture) && !isPictureGone();
  $("#welcome").hidden = !isOpen || isDesigning;
  $("#studio").hidden = !isDesigning;
  $("#gone").hidden = !isPictureGone();
  const advice = "Choose the same picture again, and your crop, settings and touch-ups will be as you left them.";
  say($("#gone p"), isPictureGone() && `This design's picture is gone. ${whyGone(shown().problem)} ${advice}`);
  if (isDesigning) drawDesign();
}

companions.push({
  review() {
    if (!state.job_edits.length) return;
    const { preview, frame, isCurrent, problem } = shown();
    if (problem) state.failedPicture = state.picture;
    if (isCurrent) Object.assign(state, { sheets: fromEdits(state.job_edits, frame, 3 * preview.rows), job_edits: [] });
  },
});

const solving = new Job({
  box: $("#status"),
  question: () => ({ kind: "mosaic", ...optionsOf("mosaic"), ...asked(), sheets: state.sheets }),
  prepare({ sheets, ...request }) {
    const { preview, frame } = shown();
    return { ...request, edits: easel.touchUpsOn(preview, frame, sheets).edits };
  },
  handOver: (id) => address.leaveFor(`/wall?job=${id}`),
});

async function openJob(id) {
  const run = await api.status(id).then((job) => ({ job }), (problem) => ({ problem }));
  if (run.job?.kind !== "mosaic") {
    showTrouble(run);
    return;
  }
  const design = await designOf(run.job);
  history.replaceState(null, "", "/");
  update(design);
  listenForFiles(isPictureGone);
}

$("#solve").onclick = () => solving.start();
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  solving.forget(); // Back has brought this page out of the browser's cache, as it was left.
  redraw();
});
open({
  kept: { picture: "", palette: CLASSIC, set_aside: null, ...cropper.KEPT, ...look.KEPT, ...easel.KEPT },
  passing: { ...easel.PASSING, nearby: null, failedPicture: null, paletteName: "", paletteNote: "" },
  draw,
  onInput: look.changed,
});
if (namesAJob()) during("Opening the design…", openJob(linkedJob));
else listenForFiles(isPictureGone);
