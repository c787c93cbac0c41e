// The preview on its canvas, and the painting of touch-ups on it.
import { oppositeOf } from "../shared/cube-model.js";
import { $, same, say } from "../shared/dom.js";
import { replace, state, update } from "../shared/page.js";
import { NAMES, swatches } from "../shared/stickers.js";
import { GAP, Wall, withGaps } from "../shared/wall.js";
import { counted } from "../shared/words.js";
import { leftOut } from "./look.js";
import * as magnifying from "./magnifying.js";
import * as sides from "./sides.js";
import { fromEdits, laidOn, line, verify, withStroke } from "./touch-ups.js";
import * as undoing from "./undoing.js";

const MOST_NAMED = 2;

/** `job_edits` are those of a job that was opened, until a preview says where on the picture they lie. */
export const KEPT = { sheets: [], job_edits: [], brush: "W" };
/** `stroke` has the places of one that is under way. */
export const PASSING = { stroke: null };

/** The frame of the wall that is shown. Paint follows the picture, so that wall may be out of date. */
let paintable = null;
let scheme = "";
let wasPainting = false;

const frontLetter = () => (wall.isFlipped ? oppositeOf(state.brush, scheme) : state.brush);
const sheetsWith = (places) => withStroke(state.sheets, paintable, [frontLetter(), ...places.flat()]);

function finish(places) {
  const onWall = places.filter((place) => wall.has(place));
  update({ stroke: null, ...(paintable && onWall.length && { sheets: sheetsWith(onWall), undone: [] }) });
}

const wall = new Wall(1, (cursor, isPressed) => {
  update({ cursor });
  magnifying.follow([(wall.isFlipped ? wall.width - cursor[0] : cursor[0]) / wall.width, cursor[1] / wall.height]);
  if (isPressed && state.touching_up) finish([cursor]);
});

wall.canvas.onpointerdown = (event) => {
  if (!event.isPrimary) return update({ stroke: null }); // Two fingers move the page.
  if (!state.touching_up || !paintable || event.button !== 0) return;
  wall.canvas.setPointerCapture(event.pointerId);
  update({ stroke: [wall.placeOf(event)], cursor: null });
};
wall.canvas.onpointermove = (event) => {
  const further = state.stroke && event.isPrimary ? line(state.stroke.at(-1), wall.placeOf(event)) : [];
  if (further.length) update({ stroke: [...state.stroke, ...further] });
};
wall.canvas.onpointerup = () => state.stroke && finish(state.stroke);
wall.canvas.onpointercancel = () => update({ stroke: null });
wall.canvas.onblur = () => update({ cursor: null });

// On a phone, painting unpins the preview. Whoever scrolls on to the settings has finished, and needs it back.
new IntersectionObserver(([{ boundingClientRect }]) => {
  if (boundingClientRect.bottom < 0 && state.touching_up) update({ touching_up: false });
}).observe($("#tools"));

/** Closing the tools stops painting, and zooms out. */
export function putAway() {
  magnifying.showAll();
  if (state.touching_up) update({ touching_up: false });
}

/** Lays on the least change that the service has offered for a touch-up that cannot exist. */
export function mend({ edits, back_edits }, { previews, frames }) {
  const before = sides.sheets();
  const after = [edits, back_edits].map((more, side) => [...before[side], ...(more.length ? fromEdits(more, frames[side], 3 * previews[side].rows) : [])]);
  update(undoing.stepTo(after));
}

const showBrush = swatches($("#swatches"), (brush) => update({ brush, touching_up: true }));
$("#clear").onclick = () => replace(undoing.stepTo(sides.sheets().with(Number(sides.isBehind()), [])));

/** The touch-ups as a request's edits for this preview's wall, and how many have no place on it. */
export const touchUpsOn = (preview, frame, sheets = state.sheets) => laidOn(sheets, frame, 3 * preview.columns, 3 * preview.rows);

/** A cube has one name, as in the guide: its column is counted on the front, whichever side was painted. */
function inWords(cubes, { edits, outside }, frame, { columns }) {
  const place = ([row, column]) => `row ${row}, column ${sides.isBehind() ? columns + 1 - column : column}`;
  const named = cubes.length <= MOST_NAMED ? `: ${cubes.map(place).join("; ")}, seen from the front` : "";
  const without = leftOut();
  const haveMoved = state.sheets.some((sheet) => !same(sheet.frame, frame));
  return [
    cubes.length > 0 && `${counted(cubes.length, "cube")} touched up${named}.`,
    cubes.length > 0 && haveMoved && "They have moved with the picture, so look them over.",
    edits.some(([, , letter]) => without.includes(letter)) && "Some are in a colour that you have left out.",
    outside > 0 && `${counted(outside, "painted sticker")} ${outside === 1 ? "is" : "are"} outside this crop.`,
  ].filter(Boolean).join(" ");
}

/** With two pictures a touch-up may move other stickers of its cube, which only the service can tell: `settled` has them. */
export function draw(preview, frame, isCurrent, settled, gaveWay) {
  verify(state.sheets);
  paintable = frame;
  showBrush(state.brush, state.palette);
  undoing.draw();
  if (state.touching_up && !wasPainting) $("#tools").open = true;
  wasPainting = state.touching_up;
  $("#clear").disabled = !state.sheets.length;
  Object.assign(wall.canvas, { hidden: !preview, ariaBusy: !isCurrent }).classList.toggle("painting", state.touching_up);
  if (!preview) return;
  scheme = preview.scheme;

  const underWay = state.stroke?.filter((place) => wall.has(place));
  const { edits, outside } = touchUpsOn(preview, frame, underWay ? sheetsWith(underWay) : state.sheets);
  const front = (settled ?? preview).stickers.map((row) => [...row]);
  const touched = new Map();
  for (const [x, y, letter] of edits) {
    front[front.length - y][x - 1] = letter;
    const cube = [Math.ceil(y / 3), Math.ceil(x / 3)];
    touched.set(String(cube), cube);
  }
  const cubes = [...touched.values()];
  const behind = (settled ?? preview).behind?.map((row) => [...row].reverse());
  const isMirrored = preview.sides === 2 && preview.pictures === 1;
  const back = behind ?? (isMirrored ? front.map((row) => row.map((letter) => oppositeOf(letter, scheme))) : null);
  const marked = state.touching_up ? cubes.map(([row, column]) => [3 * column - 3, front.length - 3 * row]) : [];
  const shown = withGaps(front, preview.gaps);
  wall.show({ front: shown, back: back && withGaps(back, preview.gaps), palette: preview.palette, cursor: state.cursor, marked, gaveWay: { front: gaveWay } });
  if (!underWay) say($("#changed"), inWords(cubes, { edits, outside }, frame, preview));
  const [x, y] = state.cursor ?? [];
  say($("#cursor"), front[y]?.[x] && shown[y][x] !== GAP && `Sticker ${x + 1}, ${front.length - y} is ${NAMES[front[y][x]]}${sides.isBehind() ? ", seen from behind" : " in front"}.`);
}
