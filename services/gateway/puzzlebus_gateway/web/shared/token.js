// The server's access token. It is kept as a cookie, so that links and websockets carry it too.
import { el } from "./dom.js";

const YEAR = 365 * 24 * 3600;

let asking = null;
let entered = 0;
let query = {};

/** How many tokens have been entered. A refusal of an earlier one says nothing of the last. */
export const edition = () => entered;

/** What an address must carry, where the browser takes no cookie. */
export const inQuery = () => query;

function keep(token) {
  const secure = location.protocol === "https:" ? "; secure" : "";
  const cookie = `puzzlebus-token=${encodeURIComponent(token)}`;
  document.cookie = `${cookie}; path=/api; max-age=${YEAR}; samesite=strict${secure}`;
  document.cookie = "puzzlebus-cookies=1; max-age=1; samesite=strict"; // A page cannot read the other.
  query = document.cookie.includes("puzzlebus-cookies") ? {} : { token };
  entered += 1;
}

/** `serve` prints an address that has the token. It is taken out again, so that no link passes it on. */
function takeFromTheAddress() {
  const address = new URL(location.href);
  if (!address.searchParams.get("token")) return;
  keep(address.searchParams.get("token"));
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

takeFromTheAddress();

export function ask() {
  asking ??= new Promise((resolve) => {
    const input = el("input", { type: "password", required: true });
    const dialog = el("dialog", {}, el("form", { method: "dialog", className: "stack" },
      entered > 0 && el("p", { className: "fault", role: "alert" }, "That token is not right. Check it, and try again."),
      el("label", {}, "This server needs its access token", input),
      el("p", { className: "soft" }, "Whoever runs the server has it. This browser will remember it."),
      el("button", { className: "primary" }, "Continue")));
    dialog.onclose = () => {
      if (!input.value) return dialog.showModal();
      keep(input.value);
      dialog.remove();
      asking = null;
      resolve();
    };
    document.body.appendChild(dialog).showModal();
  });
  return asking;
}
