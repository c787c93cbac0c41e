// What every page has around it.
import { $, el } from "./dom.js";
import { declare } from "./fields.js";

const PAGES = { "/": "Mosaic", "/pattern": "Pattern", "/cube": "Cube", "/packing": "Packing", "/edges": "Edges", "/sliding": "Sliding" };

const links = Object.entries(PAGES).map(([href, name]) =>
  el("a", { href, ...(href === location.pathname && { "aria-current": "page" }) }, name),
);
const logo = el("img", { src: "/static/favicon.svg", alt: "", width: 22 });
document.body.prepend(el("header", {}, el("strong", {}, logo, "Puzzlebus"), el("nav", {}, ...links)));
$("main").prepend(el("p", { id: "problem", role: "alert", hidden: true }));
document.querySelectorAll("[data-option]").forEach(declare);
