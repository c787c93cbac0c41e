// @ts-check
// Enlarges the wall inside its window, for painting single stickers.
import { $, clamp } from "../shared/dom.js";

const STEPS = [1, 2, 3, 5, 8];
/** @type {HTMLElement} */
const pane = $("#window");
/** @type {HTMLElement} */
const wall = $("#wall");
let step = 0;

/** Where the wall was last pressed, in fractions. @type {number[] | null} */
let pressed = null;

function middle() {
  const { scrollLeft, scrollTop, clientWidth, clientHeight, scrollWidth, scrollHeight } = pane;
  return [(scrollLeft + clientWidth / 2) / scrollWidth, (scrollTop + clientHeight / 2) / scrollHeight];
}

/** @param {number[]} point In fractions of the wall. */
function centreOn([x, y]) {
  pane.scrollTo(x * pane.scrollWidth - pane.clientWidth / 2, y * pane.scrollHeight - pane.clientHeight / 2);
}

/** @param {number} wanted */
function zoomTo(wanted) {
  const centre = pressed ?? middle();
  step = clamp(wanted, 0, STEPS.length - 1);
  pane.style.setProperty("--zoom", String(STEPS[step]));
  pane.classList.toggle("zoomed", step > 0);
  $("#zoom-out").disabled = step === 0;
  $("#zoom-in").disabled = step === STEPS.length - 1;
  centreOn(centre);
  pressed = null;
}

export const showAll = () => zoomTo(0);

/** Scrolls to a point that the keyboard has taken out of sight. @param {number[]} point */
export function follow([x, y]) {
  const [across, down] = middle();
  const isOffTheSide = Math.abs(x - across) * pane.scrollWidth > 0.45 * pane.clientWidth;
  if (isOffTheSide || Math.abs(y - down) * pane.scrollHeight > 0.45 * pane.clientHeight) centreOn([x, y]);
}

wall.addEventListener("pointerdown", ({ offsetX, offsetY }) => {
  pressed = step === 0 ? [offsetX / wall.clientWidth, offsetY / wall.clientHeight] : null;
});
$("#zoom-in").onclick = () => zoomTo(step + 1);
$("#zoom-out").onclick = () => zoomTo(step - 1);
