// @ts-check
// A double tap is one tap. Its second half would land on whatever the first has brought under the finger.
const DOUBLE_TAP = 350; // ms

let tappedAt = -Infinity;

export function ignoreSecondTaps() {
  document.addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target).closest("button");
    const isByKey = event.detail === 0;
    if (!target || isByKey) return;
    if (event.timeStamp - tappedAt < DOUBLE_TAP) event.stopPropagation();
    else if (!target.matches(".sticker")) tappedAt = event.timeStamp; // Colours are copied quickly.
  }, { capture: true });
}
