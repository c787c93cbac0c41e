// A builder's phone. It shows one screen at a time, and the Back key leads from any other to the cube.
import { $, ARROWS, el, fill, range, say } from "../shared/dom.js";
import { drawGrowing } from "../shared/growing.js";
import { builderOf, linkedKey, showKeptTrouble } from "../shared/kept.js";
import { pageFor, showTrouble } from "../shared/linked-wall.js";
import { guarded } from "../shared/notices.js";
import { companions, open, redraw, replace, state, update } from "../shared/page.js";
import { namedFace } from "../shared/stickers.js";
import { oldWallWarning } from "../shared/wall.js";
import { counted, figure } from "../shared/words.js";
import * as mending from "./mending.js";
import { nextCube, note, place, recall, share, site, takeUp } from "./place.js";
import * as steps from "./steps.js";

const MOST_LISTED = 200;

/** The wall has come, and its link has been followed. */
let isOpen = false;

function become({ builder }) {
  if (builder !== place.builder) takeUp(null);
  note({ builder });
  update({ screen: "" });
}

/** Nothing waits for its answer. */
function tellTheServer(builder) {
  guarded(() => site.join(builder))();
}

function choose(builder) {
  tellTheServer(builder);
  become({ builder });
}

const beDealt = guarded(async () => become(await site.join()));

function goTo(index) {
  takeUp(index);
  update({ screen: "" });
}

/** Where the link names no builder. If this finds no share, the builder is asked. */
async function findShare(cube, hasStorage) {
  if (!place.builder && cube) note({ builder: builderOf(cube) });
  if (place.builder) return tellTheServer(place.builder); // It may never have heard of it.
  if (site.builders > 1) return;
  if (!linkedKey || !hasStorage) return choose(1);
  if (site.joined.size === 0) await beDealt(); // Others may be scanning the same code at this moment.
}

/** What a link names is used once, and taken out of the address, or a reload would go back to it. */
async function followTheLink() {
  const address = new URL(location.href);
  const [builder, cube] = [Number(address.searchParams.get("builder")), site.wall.cubes[state.index]];
  const hasStorage = note({});
  if (hasStorage) address.searchParams.delete("builder"); // With no storage, only the address remembers it.
  history.replaceState(null, "", address);
  const [inHand, index] = [site.wall.cubes[place.index], state.index];
  if (range(site.builders).includes(builder - 1)) choose(builder);
  else await findShare(cube ?? inHand, hasStorage);
  // A job's link has the place as it was when the link was made, which may be long ago.
  if (cube && (linkedKey || !inHand)) takeUp(index);
  isOpen = true;
  update({ index: -1 });
}

companions.push({
  review() {
    if (!isOpen || !place.builder || site.wall.cubes[place.index]) return;
    if (place.index !== null || nextCube() !== null) takeUp(nextCube());
  },
});

const mayTake = (builder) => builder === place.builder || !site.joined.has(builder)
  || confirm(`Another phone has been builder ${builder}. If that was not you, you will both make the same cubes. Are you builder ${builder}?`);

function drawShares() {
  const number = (builder) => el("button", { type: "button", onclick: () => mayTake(builder) && choose(builder) }, String(builder), el("small"));
  fill($("#numbers"), [site.builders], () => range(site.builders).map((index) => number(index + 1)));
  [...$("#numbers").children].forEach(({ lastChild }, index) => say(lastChild, site.joined.has(index + 1) && "taken"));
  $("#deal").hidden = !linkedKey;
}

function drawFinished() {
  const { wall, placed, unsent } = site;
  const left = wall.cubes.length - placed.size;
  say($("#well-done"), left ? "Your share is finished!" : "The wall is finished!");
  const sending = unsent ? ` Keep this page open: ${counted(unsent, "tap")} still to send.` : "";
  say($("#remaining"), (left ? `The wall has ${counted(left, "cube")} to go.` : "Stand back, and look.") + sending);
  $("#help").hidden = !left || !linkedKey;
  drawGrowing($("#growing"), wall, placed, { veil: "#2a2d34e8" });
}

function drawList() {
  const [{ wall, placed }, own] = [site, share()];
  const first = Math.max(0, Math.min(own.indexOf(place.index) - MOST_LISTED / 2, own.length - MOST_LISTED));
  const listed = own.slice(first, first + MOST_LISTED);
  const item = (index) => {
    const { row, column, front } = wall.cubes[index];
    const isPlaced = placed.has(index);
    const look = { type: "button", className: isPlaced ? "placed" : "", "aria-label": `Row ${row}, column ${column}${isPlaced ? ", placed" : ""}` };
    return el("button", { ...look, onclick: () => goTo(index) }, namedFace(front, "", wall.palette), `${isPlaced ? "✓ " : ""}${row}, ${column}`);
  };
  say($("#whose"), site.builders > 1 ? `Builder ${place.builder}'s cubes` : "Your cubes");
  say($("#wall-count"), `By row and column. The wall has ${figure(placed.size)} of ${counted(wall.cubes.length, "cube")}.`);
  say($("#old-wall"), oldWallWarning(wall));
  fill($("#cubes"), [String(listed.map((index) => [index, placed.has(index)]))], () => listed.map(item));
  $("#change").hidden = site.builders === 1 && !linkedKey;
  $("#whole").href = linkedKey ? `/show?wall=${site.keys.builder}` : pageFor("/wall");
}

const SCREENS = { shares: drawShares, cube: steps.draw, finished: drawFinished, list: drawList, mending: mending.draw };

function screen() {
  if (!place.builder) return "shares";
  if (["shares", "list"].includes(state.screen)) return state.screen;
  if (place.index === null) return "finished";
  return state.screen === "mending" ? "mending" : "cube";
}

function draw() {
  const hasTrouble = linkedKey ? showKeptTrouble(site, "builder") : showTrouble(site.run);
  $("#waiting").hidden = Boolean(linkedKey) || !site.run.job || site.run.isOver || hasTrouble;
  const shown = isOpen && !hasTrouble && screen();
  for (const name of Object.keys(SCREENS)) $(`#${name}`).hidden = name !== shown;
  if (shown) SCREENS[shown]();
}

function goToTyped() {
  const { rows, columns } = site.wall;
  const [row, column] = [$("#row"), $("#column")].map((field) => Number(field.value));
  const isOnTheWall = range(rows).includes(row - 1) && range(columns).includes(column - 1);
  if (!isOnTheWall) throw new Error(`give a row from 1 to ${rows}, and a column from 1 to ${columns}`);
  goTo(site.indexOf(row, column));
}

$("#deal").onclick = $("#help").onclick = beDealt;
$("#change").onclick = () => update({ screen: "shares" });
$("#wrong").onclick = () => replace({ screen: "mending" });
$("#watch").href = pageFor("/wall");
for (const way of document.querySelectorAll(".to-list")) way.onclick = () => replace({ screen: "list" });
for (const way of document.querySelectorAll(".to-cube")) way.onclick = () => update({ screen: "" });
document.onkeydown = ({ key, altKey }) => {
  const [across] = ARROWS[key] ?? [];
  if (across && !altKey && !$("#cube").hidden) (across > 0 ? steps.next : steps.back)();
};
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  recall(); // Back has brought this page out of the browser's cache, as it was left.
  redraw();
});
open({ kept: { screen: "", index: -1 }, draw, onSubmit: goToTyped });
if (site.key) await site.open();
if (site.wall && site.role !== "viewer") followTheLink();
