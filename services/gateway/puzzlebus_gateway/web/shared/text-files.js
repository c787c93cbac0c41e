import { OPTIONS } from "/facts.js";
import { onFile } from "./dom.js";
import { guarded } from "./notices.js";

const LONGEST = OPTIONS.edges.input.limits.maxLength;

const tooLarge = () => new Error(`That file is larger than the limit of ${LONGEST / 1000} kB`);

export function withinLimit(text) {
  if (text.length > LONGEST) throw tooLarge();
  return text;
}

/** Unlike `blob.text()`, a FileReader heeds the mark that PowerShell and Notepad put before UTF-16. */
export const decoded = (blob) => new Promise((resolve, reject) => {
  const reader = new FileReader();
  reader.onload = () => resolve(reader.result);
  reader.onerror = () => reject(reader.error);
  reader.readAsText(blob);
});

/** With its line ends as a textarea has them. */
export async function textOf(file) {
  if (file.size > LONGEST) throw tooLarge();
  const text = await decoded(file);
  if (/[\0\ufffd]/.test(text)) throw new Error("That file is not UTF-8 or UTF-16 text; save it as plain text, in UTF-8");
  return text.replace(/\r\n?/g, "\n");
}

export const onTextFile = (input, take) => onFile(input, guarded(async (file) => take(await textOf(file))));
