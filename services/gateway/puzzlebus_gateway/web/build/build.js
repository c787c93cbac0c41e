// A builder's phone. It shows one screen at a time, and the Back key leads from any other to the cube.
import { $, ARROWS, el, fill, range, say } from "../shared/dom.js";
import { drawGrowing } from "../shared/growing.js";
import { builderOf, linkedKey, showKeptTrouble } from "../shared/kept.js";
import { _, ngettext } from "../shared/language.js";
import { pageFor, showTrouble } from "../shared/linked-wall.js";
import "../shared/measuring.js";
import { outage } from "../shared/notices.js";
import { companions, open, redraw, replace, state, update } from "../shared/page.js";
import { url } from "../shared/requests.js";
import { namedFace } from "../shared/stickers.js";
import { oldWallWarning } from "../shared/wall.js";
import { ignoreSecondTaps } from "./double-taps.js";
import { keepHolding } from "./holding.js";
import * as joining from "./joining.js";
import * as mending from "./mending.js";
import { begun, isTrying, nextCube, note, place, placed, recall, share, site, stopTrying, takeUp } from "./place.js";
import * as steps from "./steps.js";

const MOST_LISTED = 200;

/** The wall has come, and its link has been followed. */
let isOpen = false;

function goTo(index) {
  takeUp(index);
  update({ screen: "" });
}

/** A job's wall is on this device alone, so there is nothing to ask. */
function followAJobsLink(builder, cube) {
  const own = builder || place.builder || (cube && builderOf(cube)) || (site.builders === 1 ? 1 : 0);
  if (own !== place.builder) takeUp(null);
  note({ builder: own });
}

async function followTheLink() {
  const { searchParams } = new URL(location.href);
  const builder = range(site.builders).map((index) => index + 1).find((each) => each === Number(searchParams.get("builder"))) ?? 0;
  const [index, isUnclaimed] = [state.index, site.builders === 1 && site.joined.size === 0];
  const isNewcomer = builder ? builder !== place.builder : !place.builder && !place.stopped && isUnclaimed;
  if (!linkedKey) followAJobsLink(builder, site.wall.cubes[index]);
  else if (searchParams.has("start") && (builder || isNewcomer)) await (builder ? joining.takeOver(builder) : joining.beDealt());
  else if (isNewcomer) update({ wished: builder, asking: "start" });
  if (site.wall.cubes[index] && place.builder && place.index === null) takeUp(index);
  isOpen = true;
  keepHolding();
  update({ index: -1 });
}

companions.push({
  review() {
    if (!isOpen || !place.builder || place.isNew || site.wall.cubes[place.index]) return;
    if (place.index !== null || nextCube() !== null) takeUp(nextCube());
  },
});

function drawShares() {
  const number = (builder) => el("button", { type: "button", onclick: () => joining.choose(builder) }, String(builder), el("small"));
  const standing = (builder) => (site.joined.has(builder) ? _("taken") : site.onPaper.has(builder) && _("on paper"));
  fill($("#numbers"), [site.builders], () => range(site.builders).map((index) => number(index + 1)));
  [...$("#numbers").children].forEach(({ lastChild }, index) => say(lastChild, standing(index + 1)));
  $("#deal").hidden = $("#try").hidden = !linkedKey;
}

function drawFinished() {
  const [{ wall, unsent }, done] = [site, placed()];
  const left = wall.cubes.length - done.size;
  say($("#well-done"), left ? _("Your share is finished!") : _("The wall is finished!"));
  say($("#remaining"), [
    left ? ngettext("The wall has {count:,} cube to go.", "The wall has {count:,} cubes to go.", left) : _("Stand back, and look."),
    unsent > 0 && ngettext("Keep this page open: {count} tap still to send.", "Keep this page open: {count} taps still to send.", unsent),
  ].filter(Boolean).join(" "));
  $("#help").hidden = !left || !linkedKey || isTrying();
  drawGrowing($("#growing"), wall, done, { veil: "#2a2d34e8" });
}

function drawList() {
  const [{ wall }, done, own, inHand] = [site, placed(), share(), begun()];
  const first = Math.max(0, Math.min(own.indexOf(place.index) - MOST_LISTED / 2, own.length - MOST_LISTED));
  const listed = own.slice(first, first + MOST_LISTED);
  const mark = (index) => (done.has(index) ? "✓ " : index in inHand ? "… " : "");
  const item = (index) => {
    const cube = wall.cubes[index];
    const label = done.has(index) ? _("Row {row}, column {column}, placed", cube) : _("Row {row}, column {column}", cube);
    const look = { type: "button", className: done.has(index) ? "placed" : "", "aria-label": label };
    return el("button", { ...look, onclick: () => goTo(index) }, namedFace(cube.front, "", wall.palette), `${mark(index)}${cube.row}, ${cube.column}`);
  };
  say($("#whose"), site.builders > 1 ? _("Builder {number}'s cubes", { number: place.builder }) : _("Your cubes"));
  const tally = ngettext("{placed:,} of {count:,} cube placed.", "{placed:,} of {count:,} cubes placed.", wall.cubes.length, { placed: done.size });
  say($("#wall-count"), `${_("By row and column.")} ${tally}`);
  say($("#old-wall"), oldWallWarning(wall));
  fill($("#cubes"), [String(listed.map((index) => [index, mark(index)]))], () => listed.map(item));
  $("#change").hidden = site.builders === 1 && !linkedKey;
  say($("#change"), isTrying() ? _("Stop trying") : _("I am another builder"));
  $("#move").hidden = !linkedKey || isTrying();
  $("#whole").href = linkedKey ? `/show?wall=${site.keys.builder}` : pageFor("/wall");
}

function drawMoving() {
  const code = site.address ? url(`${site.path}/qr.svg`, { builder: place.builder }) : "";
  $("#shut").hidden = Boolean(code);
  $("#way-on").hidden = !code;
  if (code && $("#way-on img").getAttribute("src") !== code) $("#way-on img").src = code;
}

const SCREENS = { asking: joining.draw, shares: drawShares, cube: steps.draw, finished: drawFinished, list: drawList, moving: drawMoving, mending: mending.draw };

function screen() {
  if (joining.hasAQuestion()) return "asking";
  if (!place.builder) return "shares";
  if (place.isNew) return null;
  if (["shares", "list", "moving"].includes(state.screen)) return state.screen;
  if (place.index === null) return "finished";
  return state.screen === "mending" ? "mending" : "cube";
}

function draw() {
  const hasTrouble = linkedKey ? showKeptTrouble(site, "builder") : showTrouble(site.run);
  $("#waiting").hidden = Boolean(linkedKey) || !site.run.job || site.run.isOver || hasTrouble;
  const shown = isOpen && !hasTrouble && screen();
  document.body.dataset.screen = shown || (isOpen && !hasTrouble ? "blank" : "");
  for (const name of Object.keys(SCREENS)) $(`#${name}`).hidden = name !== shown;
  for (const select of document.querySelectorAll(".language")) select.disabled = outage.isShown; // It loads the page again.
  if (shown) SCREENS[shown]();
}

function catchUp() {
  if (isTrying()) return;
  recall();
  redraw();
}

function beAnother() {
  const isTurning = !isTrying() && Object.keys(begun()).length > 0;
  if (isTurning && !confirm(_("You have begun a cube, and would lose your place in it. Go on?"))) return;
  stopTrying();
  update({ screen: "shares" });
}

function goToTyped() {
  const { rows, columns } = site.wall;
  const [row, column] = [$("#row"), $("#column")].map((field) => Number(field.value));
  const isOnTheWall = range(rows).includes(row - 1) && range(columns).includes(column - 1);
  if (!isOnTheWall) throw new Error(_("Give a row from 1 to {rows}, and a column from 1 to {columns}.", { rows, columns }));
  if (site.indexOf(row, column) < 0) throw new Error(_("The wall has no cube there."));
  goTo(site.indexOf(row, column));
}

$("#deal").onclick = $("#help").onclick = joining.beDealt;
$("#try").onclick = joining.onlyTry;
$("#move").onclick = () => update({ screen: "moving" });
$("#change").onclick = beAnother;
$("#wrong").onclick = () => replace({ screen: "mending" });
$("#watch").href = pageFor("/wall");
for (const way of document.querySelectorAll(".to-list")) way.onclick = () => replace({ screen: "list" });
for (const way of document.querySelectorAll(".to-cube")) way.onclick = () => update({ screen: "" });
document.onkeydown = ({ key, altKey, repeat }) => {
  const [across] = ARROWS[key] ?? [];
  if (across && !altKey && !repeat && !$("#cube").hidden) (across > 0 ? steps.next : steps.back)();
};
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) catchUp(); // Back has brought this page out of the browser's cache, as it was left.
});
addEventListener("storage", catchUp); // Another tab has gone on.
ignoreSecondTaps();
open({ kept: { screen: "", index: -1 }, passing: joining.PASSING, draw, onSubmit: goToTyped });
if (site.key) site.open().then(() => site.wall && site.role !== "viewer" && followTheLink());
