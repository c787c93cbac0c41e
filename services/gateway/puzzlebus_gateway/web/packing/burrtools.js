// A BurrTools file, which takes the place of the drawn board and the picked pieces while it is open.
import { XMPUZZLE } from "/facts.js";
import { $, el, fill, onFile, say } from "../shared/dom.js";
import { guarded } from "../shared/notices.js";
import { replace, state, update } from "../shared/page.js";
import { explained } from "../shared/problems.js";
import { Reply } from "../shared/reply.js";
import { decoded, withinLimit } from "../shared/text-files.js";
import { counted } from "../shared/words.js";
import { picture } from "./voxels.js";

const reading = new Reply("read-packing");

export const question = () => ({ input: state.xml, problem: state.problem });

/** Undefined until the server has read it. */
export const puzzle = () => reading.to(question()).value;

async function unpacked(file) {
  const isGzipped = String(new Uint8Array(await file.slice(0, 2).arrayBuffer())) === "31,139";
  const reader = (isGzipped ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream()).getReader();
  const chunks = [];
  for (let size = 0; size <= XMPUZZLE.maxUnpacked; size += chunks.at(-1).length) {
    const { value, done } = await reader.read().catch(() => Promise.reject(new Error("That file is damaged, and cannot be unpacked")));
    if (done) return decoded(new Blob(chunks));
    chunks.push(value);
  }
  throw new Error(`That file, unpacked, is larger than the limit of ${XMPUZZLE.maxUnpacked / 1e6} MB`);
}

export async function openFile(file) {
  const xml = (await unpacked(file)).replace(new RegExp(XMPUZZLE.unneeded, "g"), "").trim();
  if (!xml.startsWith("<")) throw new Error("That is no BurrTools file; those end in .xmpuzzle");
  replace({ xml: withinLimit(xml), problem: 1 });
}

onFile($("#xmpuzzle"), guarded(openFile));
$("#close").onclick = () => replace({ xml: "", problem: 1 });
$("#which-problem").onchange = ({ target }) => update({ problem: Number(target.value) });

function toSee({ name, colour, cells, count, least }) {
  const copies = least === undefined ? count : `${least}–${count}`;
  return el("figure", {}, picture(cells.map((cell) => ({ cell, piece: name, colour }))), el("figcaption", {}, copies === 1 ? name : `${name} ×${copies}`));
}

export function draw() {
  $("#drawn").hidden = $("#inventor").hidden = Boolean(state.xml);
  $("#opened").hidden = !state.xml;
  if (!state.xml) return;
  const { value, problem } = reading.to(question());
  const names = problem ? problem.problems ?? [] : value?.problems;
  if (names) fill($("#which-problem"), [String(names)], () => names.map((name, index) => el("option", { value: index + 1 }, name)));
  $("#which-problem").value = state.problem;
  $("#which-problem").parentElement.hidden = (names ?? $("#which-problem").options).length < 2;
  say($("#file-fault"), problem && explained(problem));
  fill($("#its-pieces"), [value], () => value?.shapes.map(toSee) ?? []);
  const spare = value?.optional.length ? `, of which ${value.optional.length} may stay empty` : "";
  say($("#its-board"), value && `The board has ${counted(value.cells.length, "cell")}${spare}.`);
}
