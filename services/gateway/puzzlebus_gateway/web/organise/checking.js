// @ts-check
// "Check with a photo". The photograph stays in this page's memory, and is sent only to be read.
import { FOR_A_WALL, cameraButton, shrunk } from "../shared/camera.js";
import { $, el, fill, reveal, say } from "../shared/dom.js";
import { _, ngettext } from "../shared/language.js";
import { redraw } from "../shared/page.js";
import { explained } from "../shared/problems.js";
import { drawMarks } from "./marks.js";

/** @typedef {import("../shared/kept.js").KeptWall} KeptWall */
/** @typedef {import("./marks.js").Point} Point */
/** @typedef {import("./marks.js").Cube} Cube */
/** @typedef {{ side: string, wrong: (Cube & { note: string })[], not_seen: Cube[], not_built: Point[], right: Point[], notes: string[] }} Result */

/** After these problems the organiser can show where the wall is. */
const NEEDS_CORNERS = ["no-wall-found", "no-wall-in-a-blur", "wall-part-unclear", "not-between-corners", "another-wall"];

/** A tap so near to a corner, in fractions of the photograph, moves it. */
const ONE_CORNER = 0.03;

export class Checking {
  /** @type {import("../shared/camera.js").Shot | null} */
  shot = null;
  /** @type {Result | null} */
  result = null;
  /** Those that have been tapped, while they are asked for. @type {Point[] | null} */
  corners = null;
  /** Each button acts once on a result, or it could undo what builders have done since. */
  used = { takeOut: false, mark: false };
  fault = "";
  isWaiting = false;

  /** @param {KeptWall} kept */
  constructor(kept) {
    this.kept = kept;
    this.opener = cameraButton($("#camera"), "", ([file]) => this.check(file));
    $("#photo").onclick = (/** @type {MouseEvent} */ event) => this.tapCorner(event);
    $("#take-out").onclick = () => this.mark(this.toTakeOut, false);
    $("#mark-right").onclick = () => this.mark(this.toMark, true);
  }

  get toTakeOut() {
    const { placed } = this.kept;
    if (this.used.takeOut) return [];
    return (this.result?.wrong ?? []).map(({ row, column }) => this.kept.indexOf(row, column)).filter((index) => placed.has(index));
  }

  get toMark() {
    const { placed } = this.kept;
    if (this.used.mark) return [];
    return (this.result?.right ?? []).map((place) => this.kept.indexOf(...place)).filter((index) => !placed.has(index));
  }

  /** @type {(indexes: number[], isPlaced: boolean) => void} */
  mark(indexes, isPlaced) {
    for (const index of indexes) this.kept.place(index, isPlaced);
    this.used[isPlaced ? "mark" : "takeOut"] = true;
    redraw();
  }

  /** With no file, the last photograph is checked again, by its corners. @param {File} [file] */
  async check(file) {
    Object.assign(this, { result: null, used: { takeOut: false, mark: false }, fault: "", isWaiting: true }, file && { shot: null, corners: null });
    redraw();
    try {
      if (file) this.shot = await shrunk(file, FOR_A_WALL);
      this.result = await this.kept.check(this.shot?.photo, this.corners);
      this.corners = null;
    } catch (problem) {
      this.fault = explained(problem);
      this.corners = NEEDS_CORNERS.includes(/** @type {{ code: string }} */ (problem).code) ? [] : null;
    }
    this.isWaiting = false;
    redraw();
    reveal($("#checking"));
  }

  /** @param {MouseEvent} event */
  tapCorner({ offsetX, offsetY }) {
    if (!this.corners || this.isWaiting) return;
    const [x, y] = [offsetX / $("#photo").clientWidth, offsetY / $("#photo").clientHeight];
    const others = this.corners.filter((corner) => Math.hypot(corner[0] - x, corner[1] - y) > ONE_CORNER);
    this.corners = [...others, [x, y]];
    if (this.corners.length === 4) this.check();
    else redraw();
  }

  draw() {
    const { shot, result, corners, toTakeOut, toMark } = this;
    say(this.opener, this.isWaiting ? _("Looking…") : _("Check with a photo"));
    this.opener.disabled = this.isWaiting;
    say($("#unchecked"), this.fault);
    $("#tap-corners").hidden = !corners;
    $("#photo").hidden = !shot;
    fill($("#photo"), [shot, result, corners], () => (shot ? [drawMarks(shot.canvas, result, corners ?? [])] : []));
    say($("#checked"), result && summary(result));
    fill($("#wrong"), [result], () => result?.wrong.map(({ row, column, note }) => el("li", {}, el("strong", {}, _("Row {row}, column {column}", { row, column })), ": ", note)) ?? []);
    say($("#take-out"), toTakeOut.length && ngettext("Hand {count:,} wrong cube back to its builder", "Hand {count:,} wrong cubes back to their builders", toTakeOut.length));
    say($("#mark-right"), toMark.length && ngettext("Mark {count:,} right cube as placed", "Mark {count:,} right cubes as placed", toMark.length));
    $("#after-taking-out").hidden = !result?.wrong.length;
  }
}

/** @param {Result} result */
function summary({ side, right, wrong, not_seen, not_built, notes }) {
  const counts = [
    _("Right: {right:,}. Wrong: {wrong:,}.", { right: right.length, wrong: wrong.length }),
    not_built.length > 0 && _("Not built yet: {count:,}.", { count: not_built.length }),
    not_seen.length > 0 && _("Not seen, and marked with a cross: {count:,}. Photograph those from another place.", { count: not_seen.length }),
    side === "back" && _("This is the back, so its columns count from your right."),
  ];
  return [counts.filter(Boolean).join(" "), ...notes].join("\n\n");
}
