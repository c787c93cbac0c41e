// A kept wall, as far as this page has heard. A cube is named by its index, in building order.
// A tap waits in the browser's storage until the server has it, so neither an outage nor a reload loses it.
import { $, el, fill, same } from "./dom.js";
import { _ } from "./language.js";
import { complain, outage } from "./notices.js";
import { redrawSoon } from "./page.js";
import { explained, isGone } from "./problems.js";
import { rest, send, url } from "./requests.js";
import { forGood } from "./storage.js";

const RETRY = 1000; // ms
/** A socket can die without knowing it, so one that is silent for so long is replaced. */
const SILENCE = 30_000;
const ECHO = 2000;

export const linkedKey = new URLSearchParams(location.search).get("wall") ?? "";
export const wallPath = (key) => `walls/${encodeURIComponent(key)}`;
export const builderOf = (cube) => cube.builder ?? 1;

const indexes = new WeakMap();

/** It is -1 where a shaped wall has a gap. */
export function indexOn({ cubes, columns }, row, column) {
  if (!indexes.has(cubes)) indexes.set(cubes, new Map(cubes.map((cube, index) => [cube.row * columns + cube.column, index])));
  return indexes.get(cubes).get(row * columns + column) ?? -1;
}

export class KeptWall {
  /** The mosaic's result, once it has come, and with it `role`, `keys` and `address`. */
  wall = null;
  problem = null;
  joined = new Set();
  onPaper = new Set();
  /** It grows whenever a share may have changed hands. */
  changesOfShares = 0;
  #placed = new Set();
  #seq = 0;
  #hangUp = () => {};
  #isSending = false;

  constructor(key) {
    this.key = key;
    this.path = wallPath(key);
  }

  get builders() { return this.wall.builders ?? 1; }
  get #waiting() { return forGood.get(`taps.${this.key}`) ?? []; }
  set #waiting(taps) { forGood.set(`taps.${this.key}`, taps); }
  get unsent() { return this.#waiting.length; }

  /** With this browser's own taps, sent or not. */
  get placed() {
    const placed = new Set(this.#placed);
    for (const [index, isPlaced] of this.#waiting) placed[isPlaced ? "add" : "delete"](index);
    return placed;
  }

  indexOf(row, column) {
    return indexOn(this.wall, row, column);
  }

  /** Resolves when the wall has come, and goes on following it. */
  async open() {
    if (!await this.#load()) return;
    addEventListener("online", () => this.#hangUp());
    document.addEventListener("visibilitychange", () => document.hidden || this.#hangUp());
    this.#follow();
    this.#sendTaps();
  }

  place(index, isPlaced) {
    this.#waiting = [...this.#waiting, [index, isPlaced]];
    this.#sendTaps();
  }

  get #phone() {
    const phone = forGood.get("phone") ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
    forGood.set("phone", phone);
    return phone;
  }

  /** With no `builder`, it is dealt one. */
  join(builder, options = {}) {
    return this.#post("builders", { phone: this.#phone, builder, ...options });
  }

  async report(whereabouts) {
    const holding = await this.#post("reports", { phone: this.#phone, ...whereabouts });
    await this.#heardUpTo(holding.seq);
    return holding;
  }

  mark(builder, state) {
    return send({ method: "PUT", path: `${this.path}/builders/${builder}`, body: JSON.stringify({ state }), ifSilent: "repeat" });
  }

  standings() {
    return send({ path: `${this.path}/builders`, ifSilent: "repeat" });
  }

  handOver(builder, indexes, options = {}) {
    const cubes = indexes.map((index) => this.wall.cubes[index]).map(({ row, column }) => [row, column]);
    return this.#post("handovers", { builder, cubes, ...options });
  }

  mend(call) {
    return this.#post("mend", call, "wait");
  }

  scan(photo) {
    return this.#post("scan", { photo }, "wait");
  }

  check(photo, corners) {
    return this.#post("check", { photo, corners }, "wait");
  }

  remove() {
    return send({ method: "DELETE", path: this.path, ifSilent: "wait" });
  }

  #post(route, body, ifSilent = "repeat") {
    return send({ method: "POST", path: `${this.path}/${route}`, body: JSON.stringify(body), ifSilent });
  }

  async #load() {
    try {
      const { placed, joined, on_paper, seq, ...facts } = await send({ path: this.path, ifSilent: "repeat" });
      if (seq >= this.#seq) {
        const wall = same(facts.wall, this.wall) ? this.wall : facts.wall;
        Object.assign(this, facts, { wall, joined: new Set(joined), onPaper: new Set(on_paper) });
        if (seq > this.#seq) this.changesOfShares += 1;
        [this.#placed, this.#seq] = [new Set(placed.map((place) => this.indexOf(...place))), seq];
      }
    } catch (problem) {
      if (!this.wall || problem.status < 500) this.problem = problem;
    }
    redrawSoon();
    return !this.problem;
  }

  /** Where websockets are blocked, this asks for the wall every second or two. */
  async #follow() {
    while (!this.problem) {
      if (await this.#listen() === "hung up") continue;
      await rest(RETRY * (1 + Math.random()));
      await this.#load();
    }
  }

  #listen() {
    const socket = new WebSocket(new URL(url(`${this.path}/events`, { after: this.#seq }), location.origin.replace("http", "ws")));
    let silence = null;
    return new Promise((resolve) => {
      this.#hangUp = () => resolve(socket.readyState === WebSocket.OPEN ? "hung up" : "lost");
      socket.onclose = () => resolve("lost");
      silence = setTimeout(this.#hangUp, SILENCE);
      socket.onmessage = ({ data }) => {
        clearTimeout(silence);
        silence = setTimeout(this.#hangUp, SILENCE);
        this.#hear(JSON.parse(data));
      };
    }).finally(() => {
      clearTimeout(silence);
      socket.onmessage = null;
      socket.close();
    });
  }

  #hear({ seq, type, data }) {
    if (seq <= this.#seq) return;
    this.#seq = seq;
    if (type === "cube") this.#placed[data.placed ? "add" : "delete"](this.indexOf(data.row, data.column));
    if (type === "joined" || type === "share") {
      this.joined[type === "joined" ? "add" : "delete"](data.builder);
      this.onPaper[data.state === "paper" ? "add" : "delete"](data.builder);
      this.changesOfShares += 1;
    }
    if (type === "handover") {
      const handed = new Set(data.cubes.map((place) => this.indexOf(...place)));
      const cubes = this.wall.cubes.map((cube, index) => (handed.has(index) ? { ...cube, builder: data.builder } : cube));
      this.wall = { ...this.wall, cubes, builders: Math.max(this.builders, data.builder) };
    }
    redrawSoon();
  }

  async #sendTaps() {
    if (this.#isSending) return;
    this.#isSending = true;
    for (let tap = this.#waiting[0]; tap; tap = this.#waiting[0]) {
      const problem = await this.#sendTap(...tap).catch((problem) => problem);
      if (problem?.status >= 500) {
        outage.set(this, `${_("The server has failed to record a tap.")} ${_("Trying again…")}`);
        await rest(5 * RETRY);
        continue;
      }
      outage.clear(this);
      if (problem && !isGone(problem)) complain(explained(problem));
      if (same(this.#waiting[0], tap)) this.#waiting = this.#waiting.slice(1); // Unless another tab has sent it.
      redrawSoon();
    }
    this.#isSending = false;
  }

  /** Resolves once the tap has come back as news, so that its cube never flickers. */
  async #sendTap(index, placed) {
    const { row, column } = this.wall.cubes[index];
    const { seq } = await send({ method: "PUT", path: `${this.path}/cubes/${row}/${column}`, body: JSON.stringify({ placed }), ifSilent: "repeat" });
    await this.#heardUpTo(seq);
  }

  async #heardUpTo(seq) {
    const giveUp = performance.now() + ECHO;
    while (this.#seq < seq && performance.now() < giveUp) await rest(10);
    if (this.#seq >= seq) return;
    this.#hangUp();
    await this.#load();
  }
}

function trouble({ key, problem, role, keys }, needed) {
  const link = (href, text) => el("a", { href, className: "button primary" }, text);
  if (!key || isGone(problem)) {
    return [_("There is no wall at this link"), _("It may have been cut short, or the wall has been deleted. Ask its organiser for the link again."), link("/organise", _("Your walls"))];
  }
  if (problem) return [_("This wall cannot be opened"), explained(problem), link("", _("Try again"))];
  if (!role || needed in keys) return null;
  const advice = needed === "organiser" ? _("This page needs the organiser's link.") : _("This page needs the builders' link.");
  if (role === "builder") return [_("This is a builder's link"), advice, link(`/build?wall=${key}`, _("Build the wall"))];
  return [_("This is a viewer's link"), advice, link(`/show?wall=${key}`, _("Watch the wall"))];
}

/** Gives #trouble a cause and a way on, unless the wall can be had in the role that is `needed`. Returns whether it is shown. */
export function showKeptTrouble(kept, needed) {
  const [heading, advice, way] = trouble(kept, needed) ?? [];
  fill($("#trouble"), [heading], () => (heading ? [el("h1", {}, heading), el("p", {}, advice), el("p", {}, way)] : []));
  $("#trouble").hidden = !heading;
  return Boolean(heading);
}
