export const $ = (selector) => document.querySelector(selector);

/** An element. Children that are strings stay text. */
export function el(tag, { style, ...properties } = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  Object.assign(element.style, style);
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function complain(message) {
  $("#problem").textContent = message ? `Problem: ${message}` : "";
  $("#problem").hidden = !message;
}

/** An event handler whose failure is shown on the page. */
export const guarded = (action) => async (event) => {
  if (event?.type === "submit") event.preventDefault();
  complain("");
  try {
    await action(event);
  } catch (error) {
    complain(error.message);
  }
};

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
export const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

export const remembered = {
  get: (key) => JSON.parse(localStorage.getItem(`puzzlebus.${key}`)),
  set: (key, value) => localStorage.setItem(`puzzlebus.${key}`, JSON.stringify(value)),
};
