// The ways into the studio: a picture, a saved wall, or the design of an earlier job.
import { OPTIONS } from "/facts.js";
import * as api from "../shared/api.js";
import { $, onFile, same } from "../shared/dom.js";
import { during, guarded } from "../shared/notices.js";
import { pick, replace, state, usualValues } from "../shared/page.js";
import { lastUsed } from "./palettes.js";

const FORGOTTEN = { cleared: [], nearby: null, cursor: null };
const QUESTION = `Your touch-ups belong to this picture, and the new one will start without them.
Your browser's Back button returns to this design.

Open the new picture?`;

/** What belongs to the builder and not to a picture. */
function buildersOwn() {
  if (!state.picture) return lastUsed();
  const now = { ...pick("palette", "without", "cube_mm", "sides", "solver"), cubes: state.cubes.includes("x") ? "" : state.cubes };
  if (!state.set_aside) return now;
  const asOpened = { ...usualValues(), ...state.set_aside.saved };
  const changedSince = Object.entries(now).filter(([name, value]) => !same(value, asOpened[name]));
  return { ...state.set_aside.own, ...Object.fromEntries(changedSince) };
}

const isSavedWall = (saved) => Object.keys(saved).length > 0;
const mayDropTouchUps = () => !(state.sheets.length || state.job_edits.length) || confirm(QUESTION);

/** What the file changes in the state, or null if the builder thinks better of it. */
async function design(file, isStandIn, signal) {
  const picture = await api.upload(file, signal);
  const { saved } = await api.call("inspect", { picture }, signal);
  const title = file.name.replace(/\.\w+$/, "").slice(0, OPTIONS.mosaic.title.limits.maxLength).toWellFormed();
  if (isStandIn) {
    const isAnotherWall = isSavedWall(saved) && !same(saved, state.set_aside?.saved);
    if (!isAnotherWall) return { picture };
    if (!mayDropTouchUps()) return null;
  }
  // A saved wall opens as it was saved, and the builder's own settings wait for the next picture.
  const settings = isSavedWall(saved) ? { ...saved, set_aside: { own: buildersOwn(), saved } } : buildersOwn();
  return { ...usualValues(), ...FORGOTTEN, picture, title, ...settings };
}

let uploading = null;

/** While `isPictureGone()`, a file takes the place of the lost one, and the design stays. */
export function listenForFiles(isPictureGone) {
  const take = guarded(async (file) => {
    const isStandIn = isPictureGone();
    if (!file || !(isStandIn || mayDropTouchUps())) return;
    uploading?.abort();
    uploading = new AbortController();
    const { signal } = uploading;
    const fresh = await during(`Uploading ${file.name}…`, design(file, isStandIn, signal));
    if (fresh && !signal.aborted) replace(fresh);
  });
  $("#afresh").onclick = () => replace({ ...usualValues(), ...FORGOTTEN });
  onFile($("#file"), take);
  onFile($("#other-file"), take);
  document.onpaste = ({ clipboardData }) => {
    take(clipboardData.files[0]);
  };
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    take(event.dataTransfer.files[0]);
  };
}

/** The state that makes a job's wall again. If its picture is gone, the rest is still worth having. */
export async function designOf({ request, given }) {
  const chosen = Object.fromEntries(given.map((name) => [name, request[name]]).filter(([, value]) => value !== null));
  const { edits = [], ...options } = chosen;
  const { saved = {} } = await api.call("inspect", { picture: options.picture }).catch(() => ({}));
  const usual = usualValues();
  const known = Object.entries({ ...saved, ...options }).filter(([name]) => name in usual);
  const set_aside = isSavedWall(saved) ? { own: lastUsed(), saved } : null;
  return { ...usual, ...FORGOTTEN, ...Object.fromEntries(known), set_aside, auto_background: !options.background, job_edits: edits };
}
