// @ts-check
// Reads the cube from six photographs. They stay in this page's memory, and are sent only to be read.
import * as api from "../shared/api.js";
import { FOR_A_FACE, cameraButton, shrunk } from "../shared/camera.js";
import { $, button, el, fill, say } from "../shared/dom.js";
import { redraw } from "../shared/page.js";
import { explained } from "../shared/problems.js";
import { face } from "../shared/stickers.js";

/** @typedef {{ colours: string, doubtful: number[] }} Reading */
/** @typedef {{ photo: string, colours: string, doubtful: number[] }} Taken */

const NONE_FITS = "No cube fits these photographs as they were read. Correct the stickers below, or remove a photograph and take it again.";
const SEVERAL_FIT = "More than one cube fits these photographs. Hold yours with white on top and green in front, and compare it with the net of each before you solve it.";

/** @type {Taken[]} */
let taken = [];
/** @type {Reading[]} */
let readings = [];
/** The reading that was put on the net, less the doubts that the user has settled. @type {Reading | null} */
let shown = null;
let [remark, isFault, isReading] = ["", false, false];
/** @type {(colours: string) => void} */
let putOnTheNet;

/** @param {Reading} reading */
function choose(reading) {
  shown = { ...reading };
  putOnTheNet(reading.colours);
}

async function readTheCube() {
  const { faces, doubtful, cubes, closest } = await api.call("scan", { photos: taken.map(({ photo }) => photo), cube: true });
  taken = taken.map(({ photo }, index) => ({ photo, colours: faces[index], doubtful: doubtful[index] }));
  readings = cubes;
  choose(cubes[0] ?? closest);
  isFault = !cubes.length;
  remark = [NONE_FITS, "Compare the net with your cube. Paint over any sticker that is wrong: the doubtful ones are ringed."][cubes.length] ?? SEVERAL_FIT;
}

/** Returns what is wrong with it, if anything. @param {File} file */
async function readOne(file) {
  try {
    const { photo } = await shrunk(file, FOR_A_FACE);
    const { faces, doubtful } = await api.call("scan", { photos: [photo] });
    taken = [...taken, { photo, colours: faces[0], doubtful: doubtful[0] }];
    redraw();
    return "";
  } catch (problem) {
    return explained(problem);
  }
}

/** @param {File[]} files */
async function add(files) {
  if (taken.length === 6) taken = [];
  [readings, remark, isFault, isReading] = [[], "", true, true];
  redraw();
  try {
    if (taken.length + files.length > 6) throw new Error(`A cube has six faces, so choose at most ${6 - taken.length}.`);
    for (const file of files) {
      const fault = await readOne(file);
      if (fault) remark += files.length > 1 ? `${file.name}: ${fault} ` : fault;
    }
    if (taken.length === 6) await readTheCube();
  } catch (problem) {
    remark = `${explained(problem)}${taken.length === 6 ? " To take one again, first remove it with its ✕." : ""}`;
  }
  isReading = false;
  redraw();
}

/** @type {(each: Taken, index: number) => HTMLElement} */
function thumbnail(each, index) {
  const remove = () => {
    [taken, readings, remark] = [taken.filter((other) => other !== each), [], ""];
    redraw();
  };
  const figure = face(each.colours, `Photograph ${index + 1}`);
  for (const sticker of each.doubtful) figure.firstChild.children[sticker].classList.add("blamed");
  figure.lastChild.replaceWith(button(`${index + 1} ✕`, remove, { "aria-label": `Remove photograph ${index + 1}` }));
  return el("li", {}, figure);
}

const opener = cameraButton($("#camera"), "", add, true);

/** @param {(colours: string) => void} put */
export const whenRead = (put) => (putOnTheNet = put);

/** @param {number} facelet */
export function settle(facelet) {
  if (shown) shown.doubtful = shown.doubtful.filter((each) => each !== facelet);
}

/** Those that are still as they were read, unless the net now has another cube. @param {string | null} colours */
export function doubtfulIn(colours) {
  const changed = [...shown?.colours ?? ""].filter((letter, index) => letter !== colours?.[index]);
  return shown && changed.length < 12 ? shown.doubtful : [];
}

export function draw() {
  const count = taken.length % 6;
  const first = taken.length ? "Begin again with six new photographs" : "Photograph its six faces";
  say(opener, isReading ? "Reading…" : count ? `Photograph face ${count + 1} of 6` : first);
  opener.disabled = isReading;
  fill($("#taken"), [taken], () => taken.map(thumbnail));
  say($("#scanned"), remark || (count > 0 && "Take the faces in any order, any way up. Turn no layer in between."));
  $("#scanned").className = isFault && remark ? "fault" : "";
  const choices = readings.length > 1 ? readings : [];
  fill($("#readings"), [readings], () => choices.map((reading, index) => button(`Cube ${index + 1}`, () => choose(reading))));
  for (const [index, { colours }] of choices.entries()) $("#readings").children[index].ariaPressed = colours === shown?.colours;
}
