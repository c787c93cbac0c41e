// For flat art: a menu for each of the picture's colours, of the stickers that it can become.
import { $, el } from "../shared/dom.js";
import { NAMES } from "../shared/stickers.js";

const menus = () => [...$("#inks").querySelectorAll("select")];

export function chosenInks() {
  return Object.fromEntries(menus().filter((menu) => menu.value).map((menu) => [menu.dataset.ink, menu.value]));
}

export function showInks(used, chosen, without) {
  const inUse = document.activeElement.dataset.ink;
  $("#inks").replaceChildren(...Object.entries(used).map(([ink, sticker]) => {
    const options = Object.entries(NAMES).map(([value, name]) =>
      el("option", { value, disabled: without.includes(value), selected: chosen[ink] === value }, name));
    const automatic = el("option", { value: "" }, ink in chosen ? "auto" : `auto: ${NAMES[sticker]}`);
    const menu = el("select", { name: "ink", "data-ink": ink, "aria-label": `Sticker for ${ink}` }, automatic, ...options);
    return el("label", {}, el("span", { style: { background: ink } }), menu);
  }));
  menus().find((menu) => menu.dataset.ink === inUse)?.focus();
}
