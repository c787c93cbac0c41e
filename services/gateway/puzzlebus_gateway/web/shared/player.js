import { clamp, el } from "./dom.js";

/** Controls in `box` that go through steps 0..last. Returns a function that stops the playing. */
export function player(box, last, show, { start = 0, pause = 600, noun = "Step" } = {}) {
  let timer = null;
  const slider = el("input", { type: "range", min: 0, max: last, "aria-label": noun, oninput: () => by(0) });
  const place = el("span", { role: "status" });
  const button = (name, onclick) => el("button", { type: "button", onclick }, name);
  const [back, play, next] = [button("Back", () => by(-1)), button("Play", toggle), button("Next", () => by(1))];

  function go(step) {
    slider.value = clamp(step, 0, last);
    place.textContent = `${noun} ${slider.value} of ${last}`;
    if (slider.valueAsNumber === last) halt();
    show(slider.valueAsNumber);
  }
  function by(steps) {
    halt();
    go(slider.valueAsNumber + steps);
  }
  function halt() {
    clearInterval(timer);
    [timer, play.textContent] = [null, "Play"];
  }
  function toggle() {
    if (timer) return halt();
    if (slider.valueAsNumber === last) go(0);
    [timer, play.textContent] = [setInterval(() => go(slider.valueAsNumber + 1), pause), "Pause"];
  }

  box.replaceChildren(el("div", { className: "row" }, back, play, next, slider, place));
  go(start);
  return halt;
}
