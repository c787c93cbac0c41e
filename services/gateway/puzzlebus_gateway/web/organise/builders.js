// @ts-check
// The organiser's table of builders: how each is getting on, and moving or freeing their cubes.
import { $, button, el, fill, range, reveal, say } from "../shared/dom.js";
import { builderOf } from "../shared/kept.js";
import { _, ngettext } from "../shared/language.js";
import { guarded } from "../shared/notices.js";
import { redraw, state as pageState, update } from "../shared/page.js";
import { rest } from "../shared/requests.js";
import { standingsOf } from "./standings.js";

/** @typedef {import("../shared/kept.js").KeptWall & { wall: any }} KeptWall */
/** @typedef {{ number: number, cubes: number, left: number[], held: number[], seconds: number, isBehind: boolean, state: string, silence: number }} Standing */

const LONG_SILENCE = 180; // s. A phone's screen may lock while its builder turns a cube.
const BETWEEN_LOOKS = 4000; // ms
const MOST_NAMED = 8;

const state = /** @type {{ from: number }} */ (pageState);

export class Builders {
  /** What the server last said of the phones and of the pace. @type {{ builders: object[], seconds_a_turn: number | null }} */
  heard = { builders: [], seconds_a_turn: null };

  /** @param {KeptWall} kept */
  constructor(kept) {
    this.kept = kept;
  }

  /** @returns {Standing[]} */
  get standings() {
    return standingsOf(this.kept, this.heard);
  }

  async look() {
    this.heard = await this.kept.standings().catch(() => this.heard);
    redraw();
  }

  async keepLooking() {
    while (!this.kept.problem) await Promise.all([this.look(), rest(BETWEEN_LOOKS)]);
  }

  /** @param {HTMLSelectElement} select */
  offer(select) {
    const { builders } = this.kept;
    const name = (/** @type {number} */ number) => (number > builders ? _("A new builder, {number}", { number }) : _("Builder {number}", { number }));
    fill(select, [builders], () => range(builders + 1).map((index) => new Option(name(index + 1), String(index + 1))));
  }

  /** Suggests half of what is left, for whoever has least. @param {number} from */
  beginMoving(from) {
    const { standings } = this;
    const idlest = standings.filter(({ number }) => number !== from).sort((a, b) => a.seconds - b.seconds)[0];
    $("#how-many").value = Math.ceil(standings[from - 1].left.length / 2);
    $("#to").value = idlest?.number ?? this.kept.builders + 1;
    update({ from });
    reveal($("#moving"));
  }

  /** Those that a phone holds go last. */
  async move() {
    await this.look();
    const { left, held } = this.standings[state.from - 1];
    const count = Math.min(Math.floor($("#how-many").value), left.length);
    if (!(count > 0)) throw new Error(left.length ? _("Say how many cubes to move.") : _("That builder has no cubes left."));
    const inOrder = [...held, ...left.filter((index) => !held.includes(index))];
    if (await this.handOver(Number($("#to").value), inOrder.slice(-count))) update({ from: 0 });
  }

  /** Warns first, if their builder may be turning them. @type {(to: number, indexes: number[]) => Promise<boolean>} */
  async handOver(to, indexes) {
    const cubes = indexes.map((index) => this.kept.wall.cubes[index]);
    const number = builderOf(cubes[0]);
    if (number === to) return true;
    const from = this.standings[number - 1];
    const mayNotHear = ["open", "paper"].includes(from.state) || from.silence > LONG_SILENCE;
    const onPaper = _("Builder {number} may be working from a sheet, and will not hear of this. Tell them to leave out these cubes:", { number });
    if (mayNotHear && !confirm(`${onPaper}\n\n${named(cubes).join("\n")}`)) return false;
    try {
      await this.kept.handOver(to, indexes);
    } catch (problem) {
      if (/** @type {{ code?: string }} */ (problem).code !== "cubes-held") throw problem;
      if (!confirm(_("Builder {number} may be turning one of these cubes right now. Their phone will tell them to stop, once it has a signal. Move them anyway?", { number }))) return false;
      await this.kept.handOver(to, indexes, { insist: true });
    }
    return true;
  }

  /** @type {(number: number, mark: string) => () => Promise<void>} */
  marking(number, mark) {
    return guarded(async () => {
      const { state: before, held } = this.standings[number - 1];
      const mayHaveASheet = mark === "free" && before !== "phone";
      if (mayHaveASheet && !confirm(_("If somebody has builder {number}'s sheet, first tick off the cubes that they have made, and tell them to stop. Free this share?", { number }))) return;
      await this.kept.mark(number, mark);
      const toStop = _("If builder {number} is still here, tell them to stop. Their phone had these cubes:", { number });
      say($("#freed"), mark === "free" && held.length > 0 && `${toStop} ${named(held.map((index) => this.kept.wall.cubes[index])).join("; ")}`);
      await this.look();
    });
  }

  /** @param {Standing} standing */
  row({ number }) {
    const labelled = (/** @type {string} */ label) => ({ "aria-label": label });
    return el("tr", {}, el("th", {}, String(number)), el("td"), el("td"), el("td"), el("td", {},
      button(_("Move cubes"), () => this.beginMoving(number), labelled(_("Move cubes from builder {number}", { number }))),
      button(_("On paper"), this.marking(number, "paper"), labelled(_("Builder {number} is on paper", { number }))),
      button(_("Free"), this.marking(number, "free"), labelled(_("Free the share of builder {number}", { number })))));
  }

  /** The rows stay, so that news does not take a button from under the pointer. */
  draw() {
    const { standings } = this;
    fill($("#builders"), [standings.length], () => standings.map((standing) => this.row(standing)));
    for (const standing of standings) {
      const { number, cubes, left, seconds, isBehind, silence } = standing;
      const line = $("#builders").rows[number - 1];
      const texts = [_("{placed} of {cubes}", { placed: cubes - left.length, cubes }), left.length ? inMinutes(seconds) : "", remark(standing)];
      for (const [column, text] of texts.entries()) line.cells[column + 1].textContent = text;
      const isSilent = left.length > 0 && silence > LONG_SILENCE;
      line.classList.toggle("behind", isBehind || isSilent);
      const [move, paper, free] = line.querySelectorAll("button");
      move.disabled = !left.length;
      paper.hidden = !left.length || !(isSilent || ["open", "free"].includes(standing.state));
      free.hidden = !left.length || !(isSilent || ["open", "paper"].includes(standing.state));
    }
    this.offer($("#to"));
    $("#moving").hidden = !state.from;
    say($("#moving-from"), _("Move cubes from builder {number}", { number: state.from }));
    say($("#forecast"), this.heard.seconds_a_turn !== null && forecast(standings));
  }
}

/** @param {{ row: number, column: number }[]} cubes */
function named(cubes) {
  const places = cubes.slice(0, MOST_NAMED).map((cube) => _("Row {row}, column {column}", cube));
  return cubes.length > MOST_NAMED ? [...places, "…"] : places;
}

/** @param {number} seconds */
const inMinutes = (seconds) => _("{minutes} min", { minutes: Math.ceil(seconds / 60) });

/** @param {Standing} standing */
function remark({ left, isBehind, state, silence }) {
  if (!left.length) return _("Finished");
  if (silence > 3600) return _("Silent for over an hour");
  if (silence > LONG_SILENCE) return _("Silent for {time}", { time: inMinutes(silence) });
  const how = { open: _("No phone"), paper: _("On paper"), free: _("Free for anyone") }[state];
  return [isBehind && _("Behind"), how].filter(Boolean).join(" · ");
}

/** From everyone helping until the end, to the slowest building alone. @param {Standing[]} standings */
function forecast(standings) {
  const times = standings.map(({ seconds }) => seconds);
  const atWork = standings.filter(({ state }) => ["phone", "paper"].includes(state)).length || standings.length;
  const shared = times.reduce((sum, seconds) => sum + seconds, 0) / atWork;
  const [least, most] = [shared, Math.max(shared, ...times)].map((seconds) => Math.ceil(seconds / 60));
  if (least === most) return most > 0 && ngettext("At the pace so far, about {count} minute to go.", "At the pace so far, about {count} minutes to go.", most);
  return ngettext("At the pace so far, {least} to {count} minute to go.", "At the pace so far, {least} to {count} minutes to go.", most, { least });
}
