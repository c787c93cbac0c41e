// The state is a design. The wall that is solved is always the one on the canvas.
import { OPTIONS } from "/facts.js";
import * as address from "../shared/address.js";
import * as api from "../shared/api.js";
import { $ } from "../shared/dom.js";
import { eraseDesign } from "../shared/erasing.js";
import { rememberFolds } from "../shared/folds.js";
import { Job } from "../shared/job.js";
import { id as linkedJob, showTrouble } from "../shared/linked-wall.js";
import { during, guarded } from "../shared/notices.js";
import * as own from "../shared/own.js";
import { companions, open, pick, redraw, state, update } from "../shared/page.js";
import { isGone } from "../shared/problems.js";
import { Reply } from "../shared/reply.js";
import { CLASSIC } from "../shared/stickers.js";
import * as cropper from "./cropper.js";
import * as easel from "./easel.js";
import * as gallery from "./gallery.js";
import * as look from "./look.js";
import * as oldWall from "./old-wall.js";
import { designOf, finishedWallOf, listenForFiles } from "./opening.js";
import * as palettes from "./palettes.js";
import * as remarks from "./remarks.js";
import * as sides from "./sides.js";
import * as solvedDesigns from "./solved-designs.js";
import * as stored from "./stored.js";
import { frameOf, fromEdits } from "./touch-ups.js";
import * as words from "./words.js";

const [inspecting, previewing, counting] = ["inspect", "preview", "preview"].map((kind) => new Reply(kind));

/** A value of the state that is named after an option goes into the request with no code of its own. */
const optionsOf = (kind, values) => Object.fromEntries(Object.keys(OPTIONS[kind]).filter((name) => name in values).map((name) => [name, values[name]]));

const ownBackground = (values) => (values.auto_background ? null : values.background);

/** Everything that decides one side's stickers, but for the touch-ups, which the page lays on by itself. */
const askedOf = (values) => ({
  ...optionsOf("preview", values),
  background: ownBackground(values),
  ...look.options(values),
  ...words.options(values),
  cubes: values.cubes || null,
  scheme: values.scheme.trim() || null,
});
const asked = () => sides.request(askedOf);

/** For the variants, which show this side's picture alone. */
function framing(preview) {
  const unchanged = Object.entries(askedOf(state)).filter(([name]) => !(name in look.options()));
  const own = { ...Object.fromEntries(unchanged), background: ownBackground(state) };
  return state.other ? { ...own, sides: 1, after: null, cubes: preview && `${preview.columns}x${preview.rows}` } : own;
}

/**
 * The newest preview of these pictures, and whether it is of the design as it now is.
 * `previews` and `frames` have the front's and any back's; `preview` and `frame` are of the side that is shown.
 */
function shown() {
  const now = asked();
  const { value, problem } = previewing.to(now);
  const { last, lastAsked } = previewing;
  const isOfThese = lastAsked && lastAsked.picture === now.picture && lastAsked.back === now.back;
  const previews = isOfThese ? [last, last.back].filter(Boolean) : [];
  const frames = previews.map((preview, side) => frameOf(preview, side ? lastAsked.back_rotate : lastAsked.rotate));
  const side = Number(sides.isBehind());
  return { previews, frames, preview: previews[side] ?? null, frame: frames[side] ?? null, isCurrent: Boolean(value), problem };
}

/** The request's edits for both sides. */
function touchUps({ previews, frames }) {
  const [edits = [], back_edits = []] = previews.map((preview, side) => easel.touchUpsOn(preview, frames[side], sides.both()[side]?.sheets ?? []).edits);
  return state.other ? { edits, back_edits } : { edits };
}

/** Until that job's design has been opened. */
const namesAJob = () => new URLSearchParams(location.search).has("job");

/** The request's field whose file the server no longer has, or null. */
function lostUpload() {
  const { problem } = words.hasASource() ? shown() : {};
  return isGone(problem) ? problem.upload ?? "picture" : null;
}

function drawPicture(preview, isCurrent) {
  const { value } = !state.picture ? {} : inspecting.to({ ...pick("picture", "rotate"), thumbnail: true });
  cropper.draw(value && state.is_saved_back ? { ...value, thumbnail: value.back_thumbnail } : value, preview, isCurrent);
}

/** The scheme is remembered only once the server has accepted it. */
let isSchemeTyped = false;

function drawDesign() {
  const view = shown();
  const { previews, preview, frame, isCurrent } = view;
  if (isSchemeTyped && isCurrent) own.set("scheme", state.scheme);
  isSchemeTyped &&= !isCurrent;
  const edits = isCurrent ? touchUps(view) : {};
  const touchedUp = Object.values(edits).flat().length ? counting.to({ ...asked(), ...edits }) : { value: isCurrent && previews[0] };
  const settled = state.other && touchedUp.value ? [touchedUp.value, touchedUp.value.back] : previews;
  easel.draw(preview, frame, isCurrent, settled[Number(sides.isBehind())], settled[0]?.gave_way?.[state.side]);
  sides.draw(settled);
  drawPicture(preview, isCurrent);
  look.draw(preview);
  palettes.draw();
  words.draw();
  $("#gallery").hidden = state.is_saved_back || !state.picture;
  if (state.picture && (preview || !state.other)) gallery.draw(framing(preview), preview);
  remarks.draw(view, touchedUp, (offer) => easel.mend(offer, view));
  oldWall.draw(previews[0]);
  // A job's touch-ups must be placed on the wall that they were made for, unless that wall cannot be had.
  $("#options").inert = hasJobEdits() && state.failedPicture !== state.picture;
  $("#solve").disabled = !isCurrent || solving.isRunning || Boolean(touchedUp.problem?.offer);
}

function draw() {
  const isOpen = !namesAJob();
  const isDesigning = isOpen && words.hasASource() && !lostUpload();
  $("#welcome").hidden = !isOpen || isDesigning;
  $("#studio").hidden = !isDesigning;
  remarks.drawLoss(lostUpload(), state.picture && shown().problem);
  if (isDesigning) drawDesign();
}

const hasJobEdits = () => sides.both().some((values) => values?.job_edits.length);

companions.push({
  review() {
    Object.assign(state, stored.upgradedLink());
    if (!hasJobEdits()) return;
    const { previews, frames, isCurrent, problem } = shown();
    if (problem) state.failedPicture = state.picture;
    if (!isCurrent) return;
    const placed = (values, side) => ({ ...values, sheets: fromEdits(values.job_edits, frames[side], 3 * previews[side].rows), job_edits: [] });
    Object.assign(state, sides.having(sides.both().map((values, side) => (values?.job_edits.length ? placed(values, side) : values))));
  },
});

const solving = new Job({
  box: $("#status"),
  question: () => ({ kind: "mosaic", ...optionsOf("mosaic", state), ...(state.made && !state.title && { title: null }), ...asked(), sheets: sides.sheets() }),
  prepare: ({ sheets, ...request }) => ({ ...request, ...touchUps(shown()) }),
  handOver(id) {
    solvedDesigns.keep(id);
    address.leaveFor(`/wall?job=${id}`);
  },
});

async function openJob(id) {
  const run = await api.status(id).then((job) => ({ job }), (problem) => ({ problem }));
  if (run.job?.kind !== "mosaic") {
    showTrouble(run);
    return;
  }
  const wantsTheWall = new URLSearchParams(location.search).has("finished") && run.job.state === "done";
  const design = await (wantsTheWall ? finishedWallOf(run.job) : solvedDesigns.of(id) ?? designOf(run.job));
  history.replaceState(null, "", "/");
  update(design);
  listenForFiles(lostUpload);
}

$("#erase").onclick = guarded(() => eraseDesign(asked()));
$("#solve").onclick = () => solving.start();
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  solving.forget(); // Back has brought this page out of the browser's cache, as it was left.
  redraw();
});
$("[data-option='mosaic.scheme']").addEventListener("input", () => (isSchemeTyped = true));
own.keepFields("cube_mm", "title");
rememberFolds((fold) => {
  if (fold.id === "tools" && !fold.open) easel.putAway();
  if (fold.id === "variants") redraw();
});
open({
  kept: { picture: "", palette: CLASSIC, saved: null, ...words.KEPT, ...stored.KEPT, ...oldWall.KEPT, ...sides.KEPT, ...cropper.KEPT, ...look.KEPT, ...easel.KEPT },
  passing: { ...easel.PASSING, ...sides.FORGOTTEN, failedPicture: null, paletteName: "", paletteNote: "" },
  draw,
  onInput: look.changed,
});
if (namesAJob()) during("Opening the design…", openJob(linkedJob));
else listenForFiles(lostUpload);
