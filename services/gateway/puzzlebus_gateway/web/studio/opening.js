// The ways into the studio: a picture, a saved wall, or the design of an earlier job.
import { OPTIONS } from "/facts.js";
import * as api from "../shared/api.js";
import { $, onFile, same } from "../shared/dom.js";
import { during, guarded } from "../shared/notices.js";
import * as own from "../shared/own.js";
import { pick, replace, state, usualValues } from "../shared/page.js";
import * as oldWall from "./old-wall.js";
import * as sides from "./sides.js";
import { upgradedJob } from "./stored.js";

const { FORGOTTEN, hasTouchUps } = sides;
const QUESTION = `Your touch-ups belong to this picture, and the new one will start without them.
Your browser's Back button returns to this design.

Open the new picture?`;

/** What belongs to the user and not to a picture. A saved wall's sides and solver are its own. */
function usersOwn() {
  const asBefore = state.picture && !state.saved ? pick("sides", "solver") : {};
  return { ...asBefore, ...own.chosen("cubes", "palette", "without", "cube_mm", "scheme") };
}

const hasTypedTitle = () => Boolean(state.title) && state.title === own.get("title");
const isSavedWall = (saved) => Object.keys(saved).length > 0;
const mayDropTouchUps = (values = state) => !hasTouchUps(values) || confirm(QUESTION);

/** A saved wall of two pictures is its own back. */
const savedBack = (picture, { pictures }, options = {}) => (pictures === 2 ? sides.backFrom(options, { picture, is_saved_back: true }) : null);

/** The changes that make this the back's picture, and turn to it. */
function withBack(picture) {
  const [front] = sides.both();
  return { ...sides.having([front, sides.backFrom({}, { picture, without: front.without || (own.get("without") ?? "") })], "back"), ...FORGOTTEN };
}

/** The values of the state that stand for a request's options. */
function valuesOf({ edits = [], ...options }) {
  const usual = usualValues();
  const known = Object.entries(options).filter(([name]) => name in usual);
  const made = ["text", "qr"].find((name) => options[name]) ?? "";
  return { ...Object.fromEntries(known), made, auto_background: !options.background, job_edits: edits };
}

/** What the file changes in the state, or null if the builder thinks better of it. */
async function design(file, isStandIn, signal) {
  const picture = await api.upload(file, signal);
  const { saved, design: drawn } = await api.call("inspect", { picture, design: true }, signal);
  const title = file.name.replace(/\.\w+$/, "").slice(0, OPTIONS.mosaic.title.limits.maxLength).toWellFormed();
  if (isStandIn) {
    const isAnotherWall = isSavedWall(saved) && !same(saved, state.saved);
    if (!isAnotherWall) return standIn(picture);
    if (!mayDropTouchUps()) return null;
  }
  // A saved wall opens as it was saved, and the builder's own settings wait for the next picture.
  const { pictures, ...savedOptions } = saved;
  const settings = isSavedWall(saved) ? { ...savedOptions, saved } : { ...usersOwn(), title: hasTypedTitle() ? state.title : title };
  if (!isSavedWall(saved) && !oldWall.mayBeLeft()) return null;
  const after = oldWall.forTheNextPicture();
  const [, back] = sides.both();
  const keepsTheBack = back && !back.is_saved_back && !isSavedWall(saved);
  if (!keepsTheBack && !mayDropTouchUps(sides.isBehind() ? null : back)) return null;
  const fresh = { ...usualValues(), ...(drawn ? valuesOf(drawn) : { picture, ...settings }), ...(after && oldWall.startingFrom(after)) };
  return { ...fresh, ...FORGOTTEN, ...sides.having([fresh, keepsTheBack ? back : savedBack(picture, saved)], "front") };
}

/** The front's picture again. */
function standIn(picture) {
  const [front, back] = sides.both();
  return sides.having([{ ...front, picture }, back?.is_saved_back ? { ...back, picture } : back], "front");
}

/** The back's picture or the old wall again. */
function otherStandIn(lost, id) {
  const [front, back] = sides.both();
  return lost === "after" ? { after: id } : sides.having([front, { ...back, picture: id }]);
}

const fileOf = async ({ src }) => new File([await (await fetch(src)).blob()], src.split("/").at(-1));

let uploading = null;

/** While `lostUpload()` names one, a file takes its place, and the design stays. */
export function listenForFiles(lostUpload) {
  const taking = (changesFor) => guarded(async (file) => {
    uploading?.abort();
    uploading = new AbortController();
    const { signal } = uploading;
    const fresh = await during(`Uploading ${file.name}…`, changesFor(file, signal));
    if (fresh && !signal.aborted) replace(fresh);
  });
  const takeFront = (file) => {
    const lost = lostUpload();
    if (lost && lost !== "picture") taking(async (_, signal) => otherStandIn(lost, await api.upload(file, signal)))(file);
    else if (lost || mayDropTouchUps()) taking((_, signal) => design(file, Boolean(lost), signal))(file);
  };
  const takeBack = (file) => {
    if (mayDropTouchUps(sides.both()[1])) taking(async (_, signal) => withBack(await api.upload(file, signal)))(file);
  };
  const take = (file) => file && (sides.isBehind() && !lostUpload() ? takeBack : takeFront)(file);
  $("#afresh").onclick = () => replace({ ...usualValues(), ...FORGOTTEN });
  const takers = { "file": takeFront, "other-file": takeFront, "back-file": takeBack, "after-file": taking(oldWall.take) };
  for (const [id, taker] of Object.entries(takers)) onFile($(`#${id}`), taker);
  for (const sample of document.querySelectorAll("#samples button")) sample.onclick = guarded(async () => takeFront(await fileOf(sample.firstChild)));
  document.onpaste = ({ clipboardData }) => {
    take(clipboardData.files[0]);
  };
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    const [file] = event.dataTransfer.files;
    const box = event.target.closest(".drop")?.querySelector("input");
    if (file) (takers[box?.id] ?? take)(file);
  };
}

/** The state that makes a job's wall again. If its picture is gone, the rest is still worth having. */
export async function designOf(job) {
  const { request, given } = job;
  const chosen = Object.fromEntries(given.map((name) => [name, request[name]]).filter(([, value]) => value !== null));
  const options = { ...chosen, ...upgradedJob(job) };
  const { saved = {} } = options.picture ? await api.call("inspect", { picture: options.picture }).catch(() => ({})) : {};
  const savedBehind = options.sides === 1 || options.drop_back ? null : savedBack(options.picture, saved, options);
  const other = options.back ? sides.backFrom(options, { picture: options.back }) : savedBehind;
  return { ...usualValues(), ...FORGOTTEN, ...valuesOf({ ...saved, ...options }), saved: isSavedWall(saved) ? saved : null, other };
}

/** The state that has a job's very cubes, so that a touch-up solves only its own again. */
export async function finishedWallOf({ id, request }) {
  const saved = await api.file(`${api.jobPath(id)}/files/mosaic.json`);
  return { ...await design(new File([saved], "mosaic.json"), false), touching_up: true, saved_after: request.after };
}
