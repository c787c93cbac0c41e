// @ts-check
// Older tablets have no container units. So a box of the class `measured` is given its size, as --width and --height.
const observer = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    const { style } = /** @type {HTMLElement} */ (target);
    style.setProperty("--width", `${contentRect.width}px`);
    style.setProperty("--height", `${contentRect.height}px`);
  }
});
for (const box of document.querySelectorAll(".measured")) observer.observe(box);
