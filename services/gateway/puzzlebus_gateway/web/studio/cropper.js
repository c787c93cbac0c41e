// The picture, with the wall's size, its crop and its focus. All follow the service's choice until the builder takes hold.
import { $, ARROWS, say } from "../shared/dom.js";
import { write } from "../shared/fields.js";
import { guarded } from "../shared/notices.js";
import * as own from "../shared/own.js";
import { redraw, replace, state, update } from "../shared/page.js";
import { counted } from "../shared/words.js";
import { WHOLE, around, middle, moved, stretched, turnedBox } from "./boxes.js";
import * as subject from "./subject.js";

const TAP = 6; // A pointer that moves more pixels than this is dragging.
const KEY_STEP = 0.02;
const LEAST_OBLONG = 1.25;

/** `cubes` is "20x30", the number owned, a space such as "120x90cm", or empty. */
export const KEPT = { rotate: 0, crop: null, focus: [], ignore: [], cubes: "" };

const area = $("#cropper");
const isASpace = () => !/^[\dx]*$/.test(state.cubes);
const fixedSize = () => (state.cubes.includes("x") && !isASpace() ? state.cubes.split("x").map(Number) : null);
const keepsShape = () => Boolean(fixedSize()) && state.fit !== "border";

/** The box as it is drawn, and the picture's width over its height. */
let [box, aspect] = [WHOLE, 1];
let drag = null;

/** Across, and down. */
const hasRoom = () => box.slice(2).map((side) => side < 0.97);
const isWide = () => (box[2] * aspect) / box[3] >= 1;

function adjust(from, isSizing, dx, dy) {
  update({ crop: isSizing ? stretched(from, dx, dy, keepsShape()) : moved(from, dx, dy) });
}

area.onpointerdown = (event) => {
  if (event.button !== 0) return;
  area.setPointerCapture(event.pointerId);
  const isSizing = event.target === $("#corner");
  // A finger scrolls the page, unless it is on a box that has room to move.
  const mayDrag = isSizing || (hasRoom().some(Boolean) && (event.pointerType !== "touch" || event.target === $("#crop-box")));
  drag = { from: box, before: state.crop, start: event, mayDrag, isSizing, hasMoved: false };
};
area.onpointermove = ({ clientX, clientY }) => {
  if (!drag) return;
  const [dx, dy] = [clientX - drag.start.clientX, clientY - drag.start.clientY];
  drag.hasMoved ||= Math.hypot(dx, dy) > TAP;
  if (drag.hasMoved && drag.mayDrag) adjust(drag.from, drag.isSizing, dx / area.clientWidth, dy / area.clientHeight);
};
area.onpointerup = ({ clientX, clientY }) => {
  const { left, top, width, height } = area.getBoundingClientRect();
  if (drag && !drag.hasMoved && !drag.isSizing) subject.tap([(clientX - left) / width, (clientY - top) / height]);
};
area.onpointercancel = () => drag && update({ crop: drag.before });
area.onlostpointercapture = () => {
  drag = null;
  redraw();
};
$("#crop-box").onkeydown = (event) => {
  if (event.key in ARROWS) adjust(box, event.shiftKey, ...ARROWS[event.key].map((step) => step * KEY_STEP));
  else if (event.key === "Enter") subject.tap(middle(box));
  else return;
  event.preventDefault();
};

const zoomed = (size, zoom) => size.map((side) => side / Math.max(...size) / zoom);
const zoomOf = ([, , width, height]) => 1 / Math.max(width, height);

$("#zoom").oninput = ({ target }) => update({ crop: around(middle(box), zoomed(box.slice(2), target.valueAsNumber)) });
$("#reframe").onclick = () => replace({ crop: null, focus: [], ignore: [] });
$("#reshape").onclick = () => {
  const shape = (box[2] * aspect) / box[3];
  const oblong = Math.max(shape, 1 / shape, keepsShape() ? 1 : LEAST_OBLONG);
  const size = zoomed([(isWide() ? 1 / oblong : oblong) / aspect, 1], zoomOf(box));
  update({ crop: around(middle(box), size), cubes: fixedSize()?.toReversed().join("x") ?? state.cubes });
};
$("#rotate").onclick = () => update({
  rotate: (state.rotate + 90) % 360,
  crop: state.crop && turnedBox(state.crop),
  ...subject.turned(),
});
const typedCount = ({ value }) => value && String(Math.max(1, Math.round(value)));

$("#owned").oninput = ({ target }) => {
  own.set("cubes", typedCount(target));
  update(state.saved && !Number(state.cubes) ? {} : { cubes: typedCount(target) }); // A saved wall keeps its size until it is resized.
};
$("#resize").onclick = () => update({ cubes: typedCount($("#owned")) });
$("#space").onchange = guarded(({ target }) => {
  const space = target.value.trim();
  if (/^[\d\s.,x×]+$/i.test(space)) throw new Error("Give the space with its unit, as in 120x90cm or 4x3ft.");
  update({ cubes: space || (own.get("cubes") ?? "") });
});
$("#columns").oninput = $("#rows").oninput = () => {
  const [columns, rows] = [$("#columns"), $("#rows")].map(typedCount);
  if (!columns || !rows) return;
  // The crop takes the new shape at the same zoom. Cut down to each shape in turn, it would dwindle.
  const reshaped = () => around(middle(state.crop), zoomed([columns / rows / aspect, 1], zoomOf(state.crop)));
  update({ cubes: `${columns}x${rows}`, crop: state.crop && state.fit !== "border" ? reshaped() : state.crop });
};

const percent = (fraction) => `${100 * fraction}%`;

function drawSize(preview) {
  const [columns, rows] = fixedSize() ?? [preview?.columns, preview?.rows];
  write($("#columns"), columns ?? null);
  write($("#rows"), rows ?? null);
  const owned = Number((!fixedSize() && !isASpace() && state.cubes) || own.get("cubes")) || null;
  write($("#owned"), owned);
  $("#owned").placeholder = state.made ? "" : "600";
  if (document.activeElement !== $("#space")) $("#space").value = isASpace() ? state.cubes : "";
  const needed = columns * rows - (preview?.gaps?.length ?? 0);
  const isOver = owned && Number(state.cubes) !== owned && needed > owned;
  $("#keeps-its-size").hidden = !(state.saved && preview && owned && owned !== needed && Number(state.cubes) !== owned);
  say($("#resize"), `Resize it for ${counted(owned ?? 0, "cube")}`);
  say($("#too-few"), isOver && `That is ${counted(needed - owned, "cube")} more than you have.`);
}

/** The box is the very part that is on the wall. Only while that is unknown, or it is dragged, is it what was asked for. */
export function draw(picture, preview, isCurrent) {
  const isAsAsked = state.crop && (!isCurrent || drag?.hasMoved);
  const used = preview?.crop ?? WHOLE;
  box = isAsAsked ? state.crop : around(middle(used), used.slice(2));
  area.ariaBusy = !picture;
  if (picture) aspect = picture.width / picture.height;
  if (picture && $("#thumbnail").src !== picture.thumbnail) $("#thumbnail").src = picture.thumbnail;
  const [left, top, width, height] = box.map(percent);
  Object.assign($("#crop-box").style, { left, top, width, height, touchAction: hasRoom()[1] ? "none" : "pan-y" });
  area.style.setProperty("--aspect", aspect);
  subject.draw(preview, isCurrent);
  $("#zoom").value = zoomOf(box);
  $("#reframe").disabled = !state.crop && !state.focus.length && !state.ignore.length;
  say($("#reshape"), isWide() ? "Make upright" : "Make wide");
  $("#reshape").hidden = keepsShape() && fixedSize()[0] === fixedSize()[1];
  drawSize(preview);
}
