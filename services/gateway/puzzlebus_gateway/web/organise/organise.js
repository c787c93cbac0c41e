// The organiser's view of a kept wall. With no wall in its address, it lists this browser's.
import { $, ARROWS, button, clamp, el, fill, range, reveal, say } from "../shared/dom.js";
import { drawGrowing } from "../shared/growing.js";
import { KeptWall, builderOf, linkedKey, showKeptTrouble } from "../shared/kept.js";
import { guarded } from "../shared/notices.js";
import * as usersOwn from "../shared/own.js";
import * as ownWalls from "../shared/own-walls.js";
import { open, pick, redraw, state, update } from "../shared/page.js";
import { isGone } from "../shared/problems.js";
import { url } from "../shared/requests.js";
import { guideLink, otherFileLink } from "../shared/wall-files.js";
import { capital, counted, figure } from "../shared/words.js";
import { standingsOf } from "./standings.js";

const FILES = ["take-down.pdf", "front.png", "mosaic.json"];
const DELETING = "Delete this wall for everyone? Its links and QR codes will stop working. Save take-down.pdf first, if the wall still stands.";

const kept = new KeptWall(linkedKey);
const titleOf = ({ title }) => title || "Untitled wall";

function drawOwnWalls() {
  const item = (own) => el("li", {},
    el("a", { href: `/organise?wall=${own.key}` }, titleOf(own)),
    ` ${own.columns} × ${own.rows}, ${own.builders ? `${counted(own.builders, "builder")}, ` : ""}${new Date(own.since).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`);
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

function offerBuilders(select) {
  const name = (number) => (number > kept.builders ? `A new builder, ${number}` : `Builder ${number}`);
  fill(select, [kept.builders], () => range(kept.builders + 1).map((index) => el("option", { value: index + 1 }, name(index + 1))));
}

/** Suggests half of what is left, for whoever has least. */
function beginMoving(from) {
  const standings = standingsOf(kept);
  const idlest = standings.filter(({ number }) => number !== from).sort((a, b) => a.seconds - b.seconds)[0];
  $("#how-many").value = Math.ceil(standings[from - 1].left.length / 2);
  $("#to").value = idlest?.number ?? kept.builders + 1;
  update({ from });
  reveal($("#moving"));
}

async function move() {
  const { left } = standingsOf(kept)[state.from - 1];
  const count = Math.min(Math.floor($("#how-many").value), left.length);
  if (!(count > 0)) throw new Error(left.length ? "say how many cubes to move" : "that builder has no cubes left");
  await kept.handOver(Number($("#to").value), left.slice(-count));
  update({ from: 0 });
}

function remark({ number, left, isBehind }) {
  if (!left.length) return "Finished";
  const remarks = [isBehind && "Behind", !kept.joined.has(number) && "no phone"];
  return capital(remarks.filter(Boolean).join(", "));
}

/** The rows stay, so that news does not take a button from under the pointer. */
function drawBuilders(standings) {
  const row = ({ number }) => el("tr", {}, el("th", {}, String(number)), el("td"), el("td"), el("td"),
    el("td", {}, button("Move cubes", () => beginMoving(number), { "aria-label": `Move cubes from builder ${number}` })));
  fill($("#builders"), [standings.length], () => standings.map(row));
  for (const standing of standings) {
    const { number, cubes, left, seconds, isBehind } = standing;
    const line = $("#builders").rows[number - 1];
    const texts = [`${cubes - left.length} of ${cubes}`, left.length ? `${Math.ceil(seconds / 60)} min` : "", remark(standing)];
    texts.forEach((text, column) => (line.cells[column + 1].textContent = text));
    line.classList.toggle("behind", isBehind);
    line.querySelector("button").disabled = !left.length;
  }
  offerBuilders($("#to"));
  $("#moving").hidden = !state.from;
  say($("#moving-from"), `Move cubes from builder ${state.from}`);
}

function drawWall({ wall, placed }, standings) {
  const cube = wall.cubes[state.index];
  const ringed = state.from ? standings[state.from - 1].left : [state.index].filter(() => cube);
  drawGrowing($("#growing"), wall, placed, { veil: "#2a2d34c8", ringed });
  say($("#place"), cube ? `Row ${cube.row}, column ${cube.column}` : "Choose a cube, to mark it or give it to another builder");
  $("#chosen").hidden = !cube;
  if (!cube) return;
  $("#is-placed").checked = placed.has(state.index);
  offerBuilders($("#its-builder"));
  if (document.activeElement !== $("#its-builder")) $("#its-builder").value = builderOf(cube);
}

function draw() {
  if (!linkedKey) return drawOwnWalls();
  if (isGone(kept.problem)) ownWalls.forget(linkedKey);
  $("#day").hidden = showKeptTrouble(kept, "organiser") || !kept.wall;
  if ($("#day").hidden) return;
  const [{ wall, placed, address }, standings, query] = [kept, standingsOf(kept), pick("paper", "black_and_white")];
  document.title = `${titleOf(wall)} · Puzzlebus`;
  say($("#title"), titleOf(wall));
  say($("#count"), placed.size === wall.cubes.length ? "The wall is finished!" : `${figure(placed.size)} of ${counted(wall.cubes.length, "cube")} placed.`);
  if ($("#day").dataset.address !== String(address)) drawLinks(kept);
  $("#day").dataset.address = address;
  drawBuilders(standings);
  drawWall(kept, standings);
  fill($("#files"), Object.values(query), () => [guideLink(kept.path, query), ...FILES.map((name) => otherFileLink(kept.path, name, query))]);
}

function choose(row, column) {
  const { rows, columns } = kept.wall;
  document.activeElement.closest("select")?.blur();
  update({ index: kept.indexOf(clamp(row, 1, rows), clamp(column, 1, columns)), from: 0 });
}

$("#growing").onclick = ({ offsetX, offsetY, target }) => {
  const { rows, columns } = kept.wall;
  choose(Math.ceil(rows * (1 - offsetY / target.clientHeight)), Math.ceil((columns * offsetX) / target.clientWidth));
};
$("#growing").onkeydown = (event) => {
  if (!(event.key in ARROWS)) return;
  event.preventDefault();
  const [cube, [across, down]] = [kept.wall.cubes[state.index], ARROWS[event.key]];
  choose(cube ? cube.row - down : 1, cube ? cube.column + across : 1);
};
$("#is-placed").onchange = ({ target }) => {
  kept.place(state.index, target.checked);
  redraw();
};
$("#its-builder").onchange = guarded(({ target }) => kept.handOver(Number(target.value), [state.index]));
$("#all-placed").onclick = () => {
  const { left } = standingsOf(kept)[state.from - 1];
  if (!confirm(`Mark builder ${state.from}'s last ${counted(left.length, "cube")} as placed?`)) return;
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
open({ passing: { index: -1, from: 0 }, draw, onSubmit: move });
usersOwn.keepFields("paper");
update(usersOwn.chosen("paper"));
if (linkedKey) await kept.open();
if (kept.role === "organiser") ownWalls.remember(linkedKey, kept.wall);
