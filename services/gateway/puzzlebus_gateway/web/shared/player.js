// Buttons that go through the steps of an answer. The state has the `step`.
import { button, clamp, el, say } from "./dom.js";
import { redraw, state, update } from "./page.js";
import { figure } from "./words.js";

export class Player {
  #timer = null;
  #answer = null;
  #last = 0;
  #pause = 0;

  constructor(box, noun) {
    Object.assign(this, { box, noun });
    this.slider = el("input", { type: "range", min: 0, "aria-label": noun, oninput: () => this.go(this.slider.valueAsNumber) });
    this.place = el("span", { role: "status" });
    this.play = button("Play", () => this.#toggle());
    const [back, next] = [button("Back", () => this.go(state.step - 1)), button("Next", () => this.go(state.step + 1))];
    box.classList.add("row", "player");
    box.append(back, this.play, next, this.slider, this.place);
  }

  /** Returns the step to show. Playing ends when the `answer` is another. */
  show(answer, last, pause = 600) {
    const step = clamp(Math.round(state.step) || 0, 0, last);
    if (answer !== this.#answer || step === last) this.#halt();
    this.#answer = answer;
    this.#last = last;
    this.#pause = pause;
    this.box.hidden = !answer || last === 0;
    Object.assign(this.slider, { max: last, value: step });
    say(this.place, `${this.noun} ${figure(step)} of ${figure(last)}`);
    say(this.play, this.#timer ? "Pause" : "Play");
    return step;
  }

  go(step) {
    this.#halt();
    update({ step: clamp(step, 0, this.#last) });
  }

  #halt() {
    clearInterval(this.#timer);
    this.#timer = null;
  }

  #toggle() {
    if (this.#timer) return this.go(state.step);
    if (state.step >= this.#last) this.go(0);
    this.#timer = setInterval(() => update({ step: state.step + 1 }), this.#pause);
    redraw();
  }
}
