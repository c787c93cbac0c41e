// A page's work is written after the # of its address, so that a reload, Back and a link all keep it.
// The tab remembers it too, for a visitor who returns by the menu.
import { same } from "./dom.js";
import { forThisTab } from "./storage.js";
import { wellFormed } from "./words.js";

const VERSION = "1"; // It is written last, so a link without it has lost its end.
// Safari allows 100 changes of address in 10 seconds, and a slider makes more.
const PERIOD = 10_000; // ms
const PROMPT_WRITES = 40;
const DELAY = 250;

let writtenAt = [];
let timer = null;
let unwritten = null;
let isAtCheckpoint = false;

const here = () => location.pathname + location.search;
const escaped = (text) => encodeURIComponent(wellFormed(text)).replaceAll("%2C", ",").replaceAll("%3A", ":");

export const isCutShort = () => location.hash !== "" && !/&v=\d+$/.test(location.hash);

/** The values that the address gives for the names of `usual`. Throws if it is damaged. */
export function read(usual, { orRemembered = false } = {}) {
  const fragment = location.hash || (orRemembered && forThisTab.get(here())) || "";
  const values = {};
  for (const [name, text] of new URLSearchParams(fragment.slice(1))) {
    if (Object.keys(usual).includes(name)) values[name] = typeof usual[name] === "string" ? text : JSON.parse(text);
  }
  return values;
}

function flush() {
  clearTimeout(timer);
  if (unwritten !== null) history.replaceState(null, "", here() + unwritten);
  timer = unwritten = null;
}

/** Another page as this tab left it, but with these texts in its state. */
export function linkTo(path, texts) {
  const { v, ...left } = Object.fromEntries(new URLSearchParams(forThisTab.get(path)?.slice(1)));
  return `${path}#${Object.entries({ ...left, ...texts, v: VERSION }).map(([name, text]) => `${name}=${escaped(text)}`).join("&")}`;
}

export function write(state, usual) {
  const changed = Object.keys(usual).filter((name) => !same(state[name], usual[name]));
  const texts = changed.map((name) => `${name}=${escaped(typeof usual[name] === "string" ? state[name] : JSON.stringify(state[name]))}`);
  const fragment = texts.length ? `#${texts.join("&")}&v=${VERSION}` : "";
  forThisTab.set(here(), fragment);
  isAtCheckpoint = false;
  unwritten = new URL(here() + fragment, location).hash === location.hash ? null : fragment;
  if (unwritten === null) return;
  writtenAt = [...writtenAt.filter((time) => time > performance.now() - PERIOD), performance.now()];
  if (writtenAt.length <= PROMPT_WRITES) flush();
  else timer ??= setTimeout(flush, DELAY);
}

/** What is written next is a new entry, so Back returns to the work as it is now. */
export function checkpoint() {
  if (isAtCheckpoint) return;
  isAtCheckpoint = true;
  flush();
  history.pushState(null, "", location.href);
}

export function leaveFor(address) {
  flush();
  location.assign(address);
}
