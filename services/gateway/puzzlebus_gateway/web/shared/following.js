// Following a job to its end. Its status is the truth, and is asked for now and then. Its events only
// bring news sooner, so a websocket that is blocked, or dead without knowing it, costs nothing else.
import { ENDINGS } from "/facts.js";
import * as api from "./api.js";
import { stopIfAborted, url } from "./requests.js";

const FIRST_LOOK = 200; // ms
const LONGEST_LOOK = 2000;

/** Passes on each event once, and each status until the last, which it resolves to. */
export async function follow(id, { onEvent, onStatus, signal }) {
  let socket = null;
  let after = 0;
  let hasEnded = false;
  let wake = () => {};

  function listen() {
    const address = new URL(url(`${api.jobPath(id)}/events`, { after }), location.origin.replace("http", "ws"));
    socket = new WebSocket(address);
    socket.onmessage = ({ data }) => {
      const event = JSON.parse(data);
      after = event.seq;
      hasEnded = ENDINGS.includes(event.type);
      if (hasEnded) wake();
      else onEvent(event);
    };
  }

  try {
    for (let wait = FIRST_LOOK; ; wait = Math.min(2 * wait, LONGEST_LOOK)) {
      const job = await api.status(id, signal);
      stopIfAborted(signal);
      if (ENDINGS.includes(job.state)) return job;
      onStatus(job);
      if (!hasEnded && (!socket || socket.readyState === WebSocket.CLOSED)) listen();
      await new Promise((resolve) => {
        wake = resolve;
        setTimeout(resolve, hasEnded ? FIRST_LOOK : wait);
      });
    }
  } finally {
    socket?.close();
  }
}
