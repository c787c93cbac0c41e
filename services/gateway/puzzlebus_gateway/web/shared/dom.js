export const $ = (selector) => document.querySelector(selector);

/** An element. Children that are strings stay text. */
export function el(tag, { style = {}, ...properties } = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value);
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

export const button = (text, onclick, properties = {}) => el("button", { type: "button", onclick, ...properties }, text);

export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Hides the element if there is nothing to say. Unchanged text is left alone, or it would be read aloud again. */
export function say(element, text) {
  if (element.textContent !== (text || "")) element.textContent = text || "";
  element.hidden = !text;
}

const builtFrom = new WeakMap();

/** Gives `box` the children that `build` makes, unless its `inputs` are those of last time. */
export function fill(box, inputs, build) {
  const before = builtFrom.get(box);
  if (before?.length === inputs.length && inputs.every((input, index) => input === before[index])) return;
  builtFrom.set(box, inputs);
  box.replaceChildren(...build());
}

/** For a file input. It is emptied, so that the same file can be chosen again. */
export function onFile(input, take) {
  input.onchange = () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) take(...files);
  };
}

export const reveal = (element) => element.scrollIntoView({ block: "nearest" });

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
export const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
export const range = (length) => Array.from({ length }, (_, index) => index);
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
