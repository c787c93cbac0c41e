import "../shared/frame.js";
import * as api from "../shared/api.js";
import { $, complain, guarded } from "../shared/dom.js";
import { NAMES, OPPOSITE, swatches } from "../shared/stickers.js";
import * as controls from "./controls.js";
import { Cropper } from "./cropper.js";
import * as gallery from "./gallery.js";
import { TouchUps } from "./touchups.js";
import { Wall, describe } from "./wall.js";

let picture, preview, touchUps, galleryTimer;
const brush = swatches($("#swatches"));
const cropper = new Cropper(() => changed(true));
const wall = new Wall(1, ([x, y], pressed) => {
  const letter = wall.flipped ? OPPOSITE[brush.letter] : brush.letter;
  if (pressed && $("#touch-up").checked && wall.sides.front[y][x] !== letter) {
    touchUps.paint(x + 1, wall.height - y, letter);
    draw();
  }
  $("#cursor").textContent = `Sticker ${x + 1}, ${wall.height - y} is ${NAMES[wall.sides.front[y][x]]} in front.`;
});

function framing() {
  const options = controls.framing();
  const [columns, rows] = options.cubes?.split("x") ?? [];
  cropper.lockTo(rows && options.fit === "crop" ? columns / rows : null);
  return { picture, ...options, crop: cropper.crop };
}

function draw() {
  const { rows, marked, words } = touchUps.apply(preview.stickers);
  const back = controls.solving().sides === 2 ? rows.map((row) => row.map((letter) => OPPOSITE[letter])) : null;
  Object.assign(wall, { sides: { front: rows, back }, palette: preview.palette, marked }).draw();
  $("#changed").textContent = words;
  $("#undo").disabled = !touchUps.canUndo;
  $("#clear").disabled = !touchUps.edits.length;
}

// While a preview is on its way, further changes only ask for one more after it.
let [refreshing, stale] = [null, false];

function refresh() {
  stale = true;
  return (refreshing ??= (async () => {
    while (stale) {
      stale = false;
      try {
        preview = await api.call("preview", { ...framing(), ...controls.look() });
      } catch (error) {
        complain(error.message);
        continue;
      }
      complain("");
      $("#facts").textContent = [describe(preview), ...preview.notes].join(" ");
      swatches($("#swatches"), preview.palette, brush);
      controls.reflect(preview);
      draw();
    }
    refreshing = null;
  })());
}

function showGallery(variants) {
  gallery.show(variants, framing(), (look) => {
    controls.setLook(look);
    refresh();
  });
}

function changed(affectsFraming) {
  refresh();
  if (!affectsFraming) return;
  clearTimeout(galleryTimer);
  galleryTimer = setTimeout(() => showGallery(gallery.STARTERS), 400);
}

async function open(options) {
  const facts = await api.call("inspect", { picture: options.picture, thumbnail: true });
  [picture, touchUps, wall.cursor] = [options.picture, new TouchUps(), null];
  touchUps.edits = options.edits ?? [];
  controls.set(options.kept ? options : { ...options, ...facts.saved });
  cropper.open(facts, options.crop);
  [$("#welcome").hidden, $("#studio").hidden] = [true, false];
  changed(true);
}

const take = guarded(async (file) => {
  if (file) await open({ picture: await api.upload(file), title: file.name.replace(/\.\w+$/, "").slice(0, 200) });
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
$("#nearby").onclick = () => showGallery(gallery.nearby(controls.look(), preview));
$("#swatches").onclick = () => ($("#touch-up").checked = true);
$("#undo").onclick = () => {
  touchUps.undo();
  draw();
};
$("#clear").onclick = () => {
  touchUps.set([]);
  draw();
};
document.onkeydown = (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && !event.target.matches("[type=text], [type=number]")) $("#undo").click();
};
// Enter in a field should not leave the studio.
$("#options").onkeydown = (event) => {
  if (event.key === "Enter" && event.target.matches("input:not([type=file], [type=color])")) event.preventDefault();
};
$("#options").onsubmit = guarded(async () => {
  await refreshing;
  const id = await api.submit({ kind: "mosaic", ...framing(), ...controls.look(), ...controls.solving(), edits: touchUps.on(preview.stickers) });
  history.replaceState(null, "", `/?job=${id}`); // So that Back returns to this design.
  location.assign(`/wall?job=${id}`);
});

const jobId = new URLSearchParams(location.search).get("job");
if (jobId) guarded(async () => {
  const { request } = await api.status(jobId);
  await open({ ...request, kept: true });
})();
