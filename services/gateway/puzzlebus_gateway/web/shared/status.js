// How a job is doing: its stage, a bar and a button that stops it, or why it has no answer.
import { button, el, say } from "./dom.js";
import { outage } from "./notices.js";
import { explained, isGone, whyGone } from "./problems.js";

function outcome({ problem, result }) {
  if (isGone(problem)) return `The answer is no longer there. ${whyGone(problem)} Your puzzle is still here, so ask again.`;
  if (problem) return explained(problem);
  return result ? "" : "Stopped before it had an answer.";
}

function doing({ isStopping, preparing, stage, note }) {
  if (isStopping) return outage.isShown ? "It will stop as soon as the server is back." : "Stopping…";
  return outage.isShown ? "Waiting for the server." : `${preparing?.stage ?? stage} ${note}`.trim();
}

export class StatusView {
  constructor(box, onStop, stopWord = "Stop") {
    this.box = box;
    this.words = el("p", { role: "status" });
    this.bar = el("progress", { "aria-label": "Progress" });
    this.stop = button(stopWord, onStop);
    this.fault = el("p", { className: "fault", role: "alert" });
    box.classList.add("status");
    box.append(this.words, this.bar, this.stop, this.fault);
  }

  show(run) {
    const isRunning = Boolean(run) && !run.isOver;
    say(this.words, isRunning && doing(run));
    say(this.fault, run?.isOver && outcome(run));
    this.box.hidden = !isRunning && this.fault.hidden;
    this.stop.hidden = !isRunning || run.isStopping || !run.isOurs;
    this.bar.hidden = !isRunning || run.isStopping || outage.isShown;
    const progress = (run?.preparing ?? run)?.progress;
    if (progress?.total) Object.assign(this.bar, { max: progress.total, value: progress.done });
    else this.bar.removeAttribute("value");
  }
}
