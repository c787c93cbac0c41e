import * as api from "../shared/api.js";
import { $, counted, el, guarded } from "../shared/dom.js";
import { player } from "../shared/player.js";
import { abandon, proof, solve } from "../shared/solving.js";
import { NAMES, colour, swatches } from "../shared/stickers.js";

const FACES = { U: "Up", R: "Right", F: "Front", D: "Down", L: "Left", B: "Back" };
const SOLVED = [..."WRGYOB"].map((letter) => letter.repeat(9)).join("");
const brush = swatches($("#swatches"));
let [shown, edits, halt] = [SOLVED, 0, () => {}];

const stickers = Array.from(SOLVED, (_, index) => el("button", { type: "button", className: "sticker", onclick: guarded(() => paint(index)) }));
Object.keys(FACES).forEach((face, n) =>
  $("#net").append(el("div", { className: "face", style: { gridArea: face } }, ...stickers.slice(9 * n, 9 * n + 9))));

function draw(colours, blamed = []) {
  shown = colours;
  stickers.forEach((sticker, index) => {
    const face = Object.values(FACES)[Math.floor(index / 9)];
    colour(sticker, colours[index]).ariaLabel = `${face} ${(index % 9) + 1}: ${NAMES[colours[index]]}`;
    sticker.classList.toggle("blamed", blamed.includes(index));
  });
}

/** A cube is a run of letters, or a net; anything else is a scramble. */
function given() {
  const text = $("#text").value;
  const lines = text.split("\n").map((line) => line.replace(/[^a-z]/gi, "")).filter(Boolean);
  const unturned = !/['’2]/.test(text) && lines.join("").length > 40;
  return unturned && (/[go]|[a-z]{9}/i.test(text) || lines.length === 9) ? { input: text } : { scramble: text };
}

async function inspect() {
  const edit = ++edits;
  abandon();
  halt();
  $("#answer").hidden = true;
  const cube = await api.call("inspect-cube", given()).catch((error) => ({ fault: error.message }));
  if (edit !== edits) return;
  $("#fault").textContent = cube.fault ? `Problem: ${cube.fault}.` : "";
  draw(cube.colours ?? shown, cube.blamed);
}

function enter(text) {
  $("#text").value = text;
  return inspect();
}

function paint(index) {
  draw([...shown].with(index, brush.letter).join(""));
  return enter(shown);
}

function randomScramble() {
  const [pick, faces] = [(items) => items[Math.floor(Math.random() * items.length)], []];
  while (faces.length < 25) faces.push(pick(Object.keys(FACES).filter((face) => !faces.slice(-2).includes(face))));
  return faces.map((face) => face + pick(["", "'", "2"])).join(" ");
}

function present(answer) {
  const moves = answer.moves.split(" ").filter(Boolean);
  const undone = moves.toReversed().map((move) => move[0] + { "": "'", "'": "", 2: "2" }[move.slice(1)]);
  const linked = (turns) => turns.join("_").replaceAll("'", "-");
  const unit = answer.metric === "htm" ? "face turn" : "quarter turn";
  $("#summary").textContent = moves.length ? `${counted(answer.length, unit)}, ${proof(answer)}.` : "The cube is already solved.";
  $("#viewer").href = `https://alg.cubing.net/?setup=${linked(undone)}&alg=${linked(moves)}`;
  const items = moves.map((move) => el("li", {}, move));
  $("#moves").replaceChildren(...items);
  halt = player($("#player"), moves.length, (step) => {
    draw(answer.steps[step]);
    items.forEach((item, index) => (item.ariaCurrent = index === step ? "step" : null));
  }, { noun: "Turn" });
  $("#answer").hidden = false;
}

$("#text").oninput = guarded(inspect);
$("#random").onclick = guarded(() => enter(randomScramble()));
$("#reset").onclick = guarded(() => enter(""));
$("#form").onsubmit = guarded(async () => {
  await inspect();
  const effort = $("#effort").value && { [$("#effort").value]: true };
  present((await solve({ kind: "cube", ...given(), metric: $("#metric").value, steps: true, ...effort })).result);
});
draw(SOLVED);
