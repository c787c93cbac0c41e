// A field with data-option="KIND.NAME" gets its limits, choices and default from that request's model.
import { OPTIONS } from "/facts.js";
import { el } from "./dom.js";

function optionOf(field) {
  const [kind, name] = field.dataset.option.split(".");
  return { name, ...OPTIONS[kind][name] };
}

/** A page lists only the choices that it has words for. An empty one leaves the choice to the service. */
function listChoices(select, choices) {
  const worded = (value) => [...select.options].find((option) => option.value === String(value));
  const listed = choices.map((choice) => worded(choice) ?? el("option", {}, String(choice)));
  select.replaceChildren(...[worded(""), ...listed].filter(Boolean));
  select.selectedIndex = 0;
}

function declare(field) {
  const { name, usual, choices, limits } = optionOf(field);
  Object.assign(field, limits, { name });
  if (field.options) listChoices(field, choices);
  if (usual !== null && field.options?.[0].value !== "") write(field, usual);
}

export function read(field) {
  if (field.type === "checkbox") return field.checked;
  if (["text", "color"].includes(field.type)) return field.value;
  if (field.value === "") return undefined;
  return optionOf(field).choices.find((choice) => String(choice) === field.value) ?? Number(field.value);
}

export function write(field, value) {
  field[field.type === "checkbox" ? "checked" : "value"] = value;
}

document.querySelectorAll("[data-option]").forEach(declare);
