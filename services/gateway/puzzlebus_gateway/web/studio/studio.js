import { OPTIONS } from "/facts.js";
import * as api from "../shared/api.js";
import { $, complain, guarded } from "../shared/dom.js";
import { NAMES, OPPOSITE, swatches } from "../shared/stickers.js";
import * as controls from "./controls.js";
import { Cropper } from "./cropper.js";
import * as gallery from "./gallery.js";
import { TouchUps } from "./touchups.js";
import { Wall, describe, describeEffort } from "../shared/wall.js";

let picture, rotate, variants, preview, previewed, touchUps, galleryTimer;
const brush = swatches($("#swatches"));
const cropper = new Cropper(() => changed(true));
const wall = new Wall(1, ([x, y], pressed) => {
  const letter = wall.flipped ? OPPOSITE[brush.letter] : brush.letter;
  if (pressed && $("#touch-up").checked && wall.sides.front[y][x] !== letter) {
    touchUps.paint(x + 1, wall.height - y, letter);
    touched();
  }
  $("#cursor").textContent = `Sticker ${x + 1}, ${wall.height - y} is ${NAMES[wall.sides.front[y][x]]} in front.`;
});

function framing() {
  const options = controls.framing();
  const [columns, rows] = options.cubes?.split("x") ?? [];
  cropper.lockTo(rows && options.fit !== "border" ? columns / rows : null);
  return { picture, rotate, ...options, crop: cropper.crop, focus: cropper.focus };
}

function draw() {
  const { rows, marked, words } = touchUps.apply(preview.stickers);
  const back = preview.sides === 2 ? rows.map((row) => row.map((letter) => OPPOSITE[letter])) : null;
  Object.assign(wall, { sides: { front: rows, back }, palette: preview.palette, marked }).draw();
  $("#changed").textContent = words;
  $("#undo").disabled = !touchUps.canUndo;
  $("#clear").disabled = !touchUps.edits.length;
}

/** While `action` is under way, further calls only ask for one more after it. */
function oneAtATime(action) {
  let [running, isStale] = [null, false];
  async function run() {
    while (isStale) {
      isStale = false;
      await action().catch((error) => complain(error.message));
    }
    running = null;
  }
  return () => {
    isStale = true;
    return (running ??= run());
  };
}

const refresh = oneAtATime(async () => {
  const asked = { ...framing(), ...controls.look() };
  preview = await api.call("preview", asked);
  complain("");
  $("#facts").textContent = [describe(preview), ...preview.notes].join(" ");
  swatches($("#swatches"), preview.palette, brush);
  controls.reflect(preview);
  cropper.follow(preview);
  previewed = asked;
  touched();
});

// The preview leaves touch-ups out, so that they can be undone. Their turns need a call of their own.
const countTurns = oneAtATime(async () => {
  const edits = touchUps.on(preview.stickers);
  const wall = edits.length ? await api.call("preview", { ...previewed, edits }) : preview;
  $("#effort").textContent = describeEffort(wall, controls.solving().solver);
});

function touched() {
  draw();
  countTurns();
}

function showGallery(choices) {
  gallery.show(choices, framing(), (look) => {
    controls.setLook(look);
    refresh();
  });
}

function changed(affectsFraming) {
  refresh();
  if (!affectsFraming) return;
  clearTimeout(galleryTimer);
  galleryTimer = setTimeout(() => showGallery(variants), 400);
}

async function showPicture(options) {
  const turned = { picture: options.picture, rotate: options.rotate ?? 0 };
  const facts = await api.call("inspect", { ...turned, thumbnail: true });
  [{ picture, rotate }, variants] = [turned, facts.variants];
  cropper.open(facts, options);
  return facts;
}

async function open(options) {
  const facts = await showPicture(options);
  [touchUps, wall.cursor] = [new TouchUps(), null];
  touchUps.edits = options.edits ?? [];
  controls.set(options.kept ? { ...facts.saved, ...options } : { ...options, ...facts.saved });
  [$("#welcome").hidden, $("#studio").hidden] = [true, false];
  changed(true);
}

const take = guarded(async (file) => {
  if (file) await open({ picture: await api.upload(file), title: file.name.replace(/\.\w+$/, "").slice(0, OPTIONS.mosaic.title.limits.maxLength) });
});

for (const input of [$("#file"), $("#other-file")]) {
  input.oninput = (event) => event.stopPropagation();
  input.onchange = () => take(input.files[0]);
}
document.onpaste = (event) => event.clipboardData.files.length && take(event.clipboardData.files[0]);
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  take(event.dataTransfer.files[0]);
};

controls.listen(changed);
$("#rotate").onclick = guarded(async () => {
  await showPicture({ picture, rotate: (rotate + 90) % 360 });
  changed(true);
});
$("#nearby").onclick = () => showGallery(gallery.nearby(controls.look(), preview));
$("#swatches").onclick = () => ($("#touch-up").checked = true);
$("#undo").onclick = () => {
  touchUps.undo();
  touched();
};
$("#clear").onclick = () => {
  touchUps.set([]);
  touched();
};
document.onkeydown = (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && !event.target.matches("[type=text], [type=number]")) $("#undo").click();
};
// Enter in a field should not leave the studio.
$("#options").onkeydown = (event) => {
  if (event.key === "Enter" && event.target.matches("input:not([type=file], [type=color])")) event.preventDefault();
};
$("#options").onsubmit = guarded(async () => {
  await refresh(); // The last preview may have failed, and touch-ups must fit this wall.
  const id = await api.submit({ kind: "mosaic", ...framing(), ...controls.look(), ...controls.solving(), edits: touchUps.on(preview.stickers) });
  history.replaceState(null, "", `/?job=${id}`); // So that Back returns to this design.
  location.assign(`/wall?job=${id}`);
});

const jobId = new URLSearchParams(location.search).get("job");
if (jobId) guarded(async () => {
  const { request, given } = await api.status(jobId);
  const chosen = given.map((name) => [name, request[name]]).filter(([, value]) => value !== null);
  await open({ ...Object.fromEntries(chosen), kept: true });
})();
