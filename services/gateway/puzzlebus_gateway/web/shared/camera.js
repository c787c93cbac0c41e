// @ts-check
// Takes photographs. A file field opens a phone's camera even over plain HTTP, where a live one is not allowed.
import { button, el, onFile } from "./dom.js";
import { _ } from "./language.js";

/** The longer side that is sent, in pixels. Drawing it anew also leaves its metadata behind. */
export const FOR_A_FACE = 960;
export const FOR_A_WALL = 3200;

/** @typedef {{ canvas: HTMLCanvasElement, photo: string }} Shot `photo` is a JPEG in base64. */

/** An image element turns a photograph upright in every browser, and a bitmap does not. @param {File} file */
async function opened(file) {
  const [reader, image] = [new FileReader(), new Image()];
  await new Promise((resolve, reject) => {
    reader.onerror = image.onerror = () => reject(new Error(_("This browser cannot open that file. Use a JPEG photograph.")));
    reader.onload = () => (image.src = String(reader.result));
    image.onload = resolve;
    reader.readAsDataURL(file);
  });
  return image;
}

/** @type {(file: File, longest: number) => Promise<Shot>} */
export async function shrunk(file, longest) {
  const [image, canvas] = [await opened(file), document.createElement("canvas")];
  const scale = Math.min(1, longest / Math.max(image.naturalWidth, image.naturalHeight));
  canvas.width = Math.max(1, Math.round(scale * image.naturalWidth));
  canvas.height = Math.max(1, Math.round(scale * image.naturalHeight));
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.imageSmoothingQuality = "high";
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  return { canvas, photo: canvas.toDataURL("image/jpeg", 0.9).split(",")[1] };
}

/**
 * Puts a button in `box`, and returns it.
 * @type {(box: Element, words: string, take: (files: File[]) => unknown, multiple?: boolean) => HTMLButtonElement}
 */
export function cameraButton(box, words, take, multiple = false) {
  const field = el("input", /** @type {object} */ ({ type: "file", accept: "image/*", hidden: true, multiple }));
  field.setAttribute("capture", "environment");
  field.addEventListener("input", (/** @type {Event} */ event) => event.stopPropagation()); // It is no option of the page's.
  onFile(field, (/** @type {File[]} */ ...files) => take(files));
  const opener = button(words, () => field.click());
  box.append(opener, field);
  return opener;
}
