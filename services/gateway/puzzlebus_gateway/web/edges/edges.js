import { FILES } from "/facts.js";
import * as api from "../shared/api.js";
import { $, counted, el, guarded } from "../shared/dom.js";
import { solve } from "../shared/solving.js";
import { board, chart } from "./drawing.js";

let [shown, seed, latest] = [null, 0, null];
const pieces = () => ({ input: $("#text").value, sides: $("#sides").value || null });

function show(result) {
  shown = result;
  const verdict = result.solved ? "Solved" : "Best so far";
  $("#summary").textContent = result.count === null
    ? `${verdict}: ${result.score} of ${result.edges} edges match.`
    : `${result.complete ? "" : "At least "}${counted(result.count, "solution")}, in ${counted(result.placements, "placement")}.`;
  $("#board").replaceChildren(result.board ? board(result, $("#show-order").checked) : "");
  $("#outputs").hidden = !result.board;
  Object.assign($("#viewer"), { href: result.link, hidden: !result.link });
}

async function match(count) {
  const [started, scores] = [performance.now(), []];
  const plot = (score) => {
    scores.push([(performance.now() - started) / 1000, score]);
    $("#chart").replaceChildren(chart(scores), el("figcaption", {}, "Matching edges over time"));
  };
  const ticking = (latest = setInterval(() => (ticking === latest ? scores.length && plot(scores.at(-1)[1]) : clearInterval(ticking)), 1000));
  for (const id of ["#chart", "#files"]) $(id).replaceChildren();
  const request = { kind: "edges", ...pieces(), clue: $("#clues").value, count, order: $("#order").value, seconds: $("#seconds").valueAsNumber, seed: seed++ };
  const { id, result } = await solve(request, ({ data }) => {
    if (!data.best) return;
    show(data.best);
    if (!count) plot(data.best.score);
  }).finally(() => clearInterval(ticking));
  show(result);
  $("#files").replaceChildren(...FILES.edges.toReversed().map((name) => el("a", { href: api.fileUrl(id, name) }, name)));
}

async function analyse() {
  const { result } = await solve({ kind: "edges-analyse", ...pieces() });
  const list = (items) => items.join(", ") || "none";
  $("#facts").replaceChildren(...[
    `${result.width}x${result.height}: ${result.corner_pieces} corner, ${result.rim_pieces} rim and ${result.inner_pieces} inner pieces`,
    `${counted(Object.keys(result.colours).length - 1, "colour")}; only on the rim: ${list(result.rim_colours)}`,
    `Inner pieces: ${list(Object.entries(result.kinds).map(([kind, number]) => `${number} ${kind}`))}`,
    `Duplicates: ${list(result.duplicates.map((group) => group.join(" = ")))}`,
    `Symmetric: ${list(result.symmetric)}`,
    ...result.faults.map((fault) => `Impossible: ${fault}`),
  ].map((text) => el("li", {}, text)));
  $("#facts").hidden = false;
}

function enter(text) {
  $("#text").value = text;
  $("#facts").hidden = true;
}

$("#file").onchange = guarded(async () => enter(await $("#file").files[0].text()));
$("#generate").onclick = guarded(async () => enter((await solve({ kind: "edges-generate", size: $("#size").value, seed: seed++ })).result.input));
$("#show-order").onchange = () => show(shown);
$("#form").onsubmit = guarded(({ submitter }) => (submitter.value === "analyse" ? analyse() : match(submitter.value === "count")));
