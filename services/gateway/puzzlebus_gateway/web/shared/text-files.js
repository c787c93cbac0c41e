import { OPTIONS } from "/facts.js";
import { onFile } from "./dom.js";
import { guarded } from "./notices.js";

const LONGEST = OPTIONS.edges.input.limits.maxLength;

const tooLarge = () => new Error(`That file is larger than the limit of ${LONGEST / 1000} kB`);

export function withinLimit(text) {
  if (text.length > LONGEST) throw tooLarge();
  return text;
}

/** With its line ends as a textarea has them. */
export async function textOf(file) {
  if (file.size > LONGEST) throw tooLarge();
  const text = await file.text();
  if (/[\0\ufffd]/.test(text)) throw new Error("That file is not UTF-8 text; save it as UTF-8");
  return text.replace(/\r\n?/g, "\n");
}

export const onTextFile = (input, take) => onFile(input, guarded(async (file) => take(await textOf(file))));
