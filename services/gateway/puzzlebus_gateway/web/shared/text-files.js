import { OPTIONS } from "/facts.js";
import { onFile } from "./dom.js";
import { guarded } from "./notices.js";

const LONGEST = OPTIONS.edges.input.limits.maxLength;

const tooLarge = () => new Error(`That file is larger than the limit of ${LONGEST / 1000} kB`);

export function withinLimit(text) {
  if (text.length > LONGEST) throw tooLarge();
  return text;
}

/** Gives `take` the text of each file that is chosen, with its line ends as a textarea has them. */
export function onTextFile(input, take) {
  onFile(input, guarded(async (file) => {
    if (file.size > LONGEST) throw tooLarge();
    const text = await file.text();
    if (/[\0\ufffd]/.test(text)) throw new Error("That file is not UTF-8 text; save it as UTF-8");
    take(text.replace(/\r\n?/g, "\n"));
  }));
}
