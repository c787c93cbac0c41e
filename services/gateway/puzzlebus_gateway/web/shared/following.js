// Following a job to its end. Its status is the truth, and is asked for now and then. Its events only
// bring news sooner, so a websocket that is blocked, or dead without knowing it, costs nothing else.
import { ENDINGS } from "/facts.js";
import * as api from "./api.js";

const [FIRST_LOOK, LONGEST_LOOK] = [200, 2000]; // ms

/** Passes on each event once, and each status until the last, which it resolves to. */
export async function follow(id, { onEvent, onStatus, signal }) {
  let [socket, after, hasEnded, wake] = [null, 0, false, () => {}];

  function listen() {
    const address = new URL(api.url(`${api.jobPath(id)}/events`, { after }), location.origin.replace("http", "ws"));
    socket = new WebSocket(address);
    socket.onmessage = ({ data }) => {
      const event = JSON.parse(data);
      [after, hasEnded] = [event.seq, ENDINGS.includes(event.type)];
      if (hasEnded) wake();
      else onEvent(event);
    };
  }

  try {
    for (let wait = FIRST_LOOK; ; wait = Math.min(2 * wait, LONGEST_LOOK)) {
      const job = await api.status(id, signal);
      signal?.throwIfAborted();
      if (ENDINGS.includes(job.state)) return job;
      onStatus(job);
      if (!hasEnded && (!socket || socket.readyState === WebSocket.CLOSED)) listen();
      await new Promise((resolve) => setTimeout((wake = resolve), hasEnded ? FIRST_LOOK : wait));
    }
  } finally {
    socket?.close();
  }
}
