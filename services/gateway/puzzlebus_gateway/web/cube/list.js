// @ts-check
// The answers to a pasted list of cubes.
import { $, el, fill } from "../shared/dom.js";
import { counted, proof, sentence } from "../shared/words.js";

/** @typedef {{ line: number, error?: { detail: string }, moves: string, length: number, metric: string, optimal: boolean, lower_bound: number }} Answer */

/** @param {Answer} answer */
function item(answer) {
  const unit = answer.metric === "htm" ? "face turn" : "quarter turn";
  const said = answer.error ? sentence(answer.error.detail) : `${counted(answer.length, unit)}, ${proof(answer)}.`;
  const row = el("li", {}, `Line ${answer.line}: ${said}`, el("br"), el("code", {}, answer.moves ?? ""));
  row.classList.toggle("fault", Boolean(answer.error));
  return row;
}

/** @param {Answer[] | undefined} answers */
export function draw(answers) {
  $("#list").hidden = !answers;
  fill($("#list"), [answers], () => (answers ?? []).map(item));
}
