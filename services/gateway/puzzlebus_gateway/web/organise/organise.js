// The organiser's view of a kept wall. With no wall in its address, it lists this browser's.
import { $, ARROWS, clamp, el, fill, say } from "../shared/dom.js";
import { drawGrowing } from "../shared/growing.js";
import { KeptWall, builderOf, linkedKey, showKeptTrouble } from "../shared/kept.js";
import { _, locale, ngettext } from "../shared/language.js";
import { guarded } from "../shared/notices.js";
import * as ownWalls from "../shared/own-walls.js";
import { open, redraw, state, update } from "../shared/page.js";
import * as printing from "../shared/printing.js";
import { isGone } from "../shared/problems.js";
import { url } from "../shared/requests.js";
import { guideLink, otherFileLink } from "../shared/wall-files.js";
import { Builders } from "./builders.js";
import { Checking } from "./checking.js";

const FILES = ["take-down.pdf", "moves.txt", "front.png", "mosaic.json"];
const DELETING = _("Delete this wall for everyone? Its links and QR codes will stop working. Save take-down.pdf first, if the wall still stands.");

const kept = new KeptWall(linkedKey);
const builders = new Builders(kept);
const checking = new Checking(kept);
const titleOf = ({ title }) => title || _("Cube mosaic");

function drawOwnWalls() {
  const facts = (own) => [
    `${own.columns} × ${own.rows}`,
    own.builders && ngettext("{count} builder", "{count} builders", own.builders),
    new Date(own.since).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" }),
  ];
  const item = (own) => el("li", {}, el("a", { href: `/organise?wall=${own.key}` }, titleOf(own)), ` ${facts(own).filter(Boolean).join(", ")}`);
  $("#own").hidden = false;
  fill($("#own-walls"), [], () => ownWalls.list().map(item));
}

function drawLinks({ address, keys }) {
  const origin = address ?? location.origin;
  $("#shut").hidden = Boolean(address);
  $("#join").hidden = !address;
  if (address) $("#join img").src = url(`${kept.path}/qr.svg`);
  $("#big-screen").href = `/show?wall=${keys.builder}`;
  $("#build").href = `/build?wall=${keys.builder}`;
  $("#builder-link").value = `${origin}/build?wall=${keys.builder}`;
  $("#viewer-link").value = `${origin}/show?wall=${keys.viewer}`;
}

function drawWall({ wall, placed }) {
  const cube = wall.cubes[state.index];
  const ringed = state.from ? builders.standings[state.from - 1].left : [state.index].filter(() => cube);
  drawGrowing($("#growing"), wall, placed, { veil: "#2a2d34c8", ringed });
  say($("#place"), cube ? _("Row {row}, column {column}", cube) : _("Choose a cube, to mark it or give it to another builder"));
  $("#chosen").hidden = !cube;
  if (!cube) return;
  $("#is-placed").checked = placed.has(state.index);
  builders.offer($("#its-builder"));
  if (document.activeElement !== $("#its-builder")) $("#its-builder").value = builderOf(cube);
}

function draw() {
  if (!linkedKey) return drawOwnWalls();
  if (isGone(kept.problem)) ownWalls.forget(linkedKey);
  $("#day").hidden = showKeptTrouble(kept, "organiser") || !kept.wall;
  if ($("#day").hidden) return;
  const [{ wall, placed, address }, query] = [kept, printing.chosen()];
  document.title = `${titleOf(wall)} · Puzzlebus`;
  say($("#title"), titleOf(wall));
  const tally = ngettext("{placed:,} of {count:,} cube placed.", "{placed:,} of {count:,} cubes placed.", wall.cubes.length, { placed: placed.size });
  say($("#count"), placed.size === wall.cubes.length ? _("The wall is finished!") : tally);
  if ($("#day").dataset.address !== String(address)) drawLinks(kept);
  $("#day").dataset.address = address;
  builders.draw();
  checking.draw();
  drawWall(kept);
  $("#blocks").hidden = Boolean(wall.builders);
  fill($("#guide"), Object.values(query), () => [guideLink(kept.path, query)]);
  fill($("#files"), Object.values(query), () => FILES.map((name) => otherFileLink(kept.path, name, query)));
}

function choose(row, column) {
  const { rows, columns } = kept.wall;
  document.activeElement.closest("select")?.blur();
  const at = { row: clamp(row, 1, rows), column: clamp(column, 1, columns) };
  update({ at, index: kept.indexOf(at.row, at.column), from: 0 });
}

$("#growing").onclick = ({ offsetX, offsetY, target }) => {
  const { rows, columns } = kept.wall;
  choose(Math.ceil(rows * (1 - offsetY / target.clientHeight)), Math.ceil((columns * offsetX) / target.clientWidth));
};
$("#growing").onkeydown = (event) => {
  if (!(event.key in ARROWS)) return;
  event.preventDefault();
  const [{ at }, [across, down]] = [state, ARROWS[event.key]];
  choose(at ? at.row - down : 1, at ? at.column + across : 1);
};
$("#is-placed").onchange = ({ target }) => {
  kept.place(state.index, target.checked);
  redraw();
};
$("#its-builder").onchange = guarded(async ({ target }) => {
  if (!await builders.handOver(Number(target.value), [state.index])) target.value = builderOf(kept.wall.cubes[state.index]);
});
$("#all-placed").onclick = () => {
  const { left } = builders.standings[state.from - 1];
  if (!confirm(ngettext("Mark builder {number}'s last {count} cube as placed?", "Mark builder {number}'s last {count} cubes as placed?", left.length, { number: state.from }))) return;
  for (const index of left) kept.place(index, true);
  update({ from: 0 });
};
$("#stay").onclick = () => update({ from: 0 });
$("#delete").onclick = guarded(async () => {
  if (!confirm(DELETING)) return;
  await kept.remove().catch((problem) => {
    if (!isGone(problem)) throw problem;
  });
  ownWalls.forget(linkedKey);
  location.replace("/organise");
});
open({ kept: { own_printing: false }, passing: { at: null, index: -1, from: 0 }, draw, onInput: (name, value) => ({ [name]: value, own_printing: true }), onSubmit: () => builders.move() });
printing.rememberChoices();
if (linkedKey) {
  kept.open().then(() => {
    if (kept.role !== "organiser") return;
    ownWalls.remember(linkedKey, kept.wall);
    if (!state.own_printing) update(printing.usual(kept.printing));
    builders.keepLooking();
  });
}
