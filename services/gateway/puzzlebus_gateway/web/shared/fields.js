// A form's fields as values. An empty number or choice is null, which leaves it to the service.
// A field with data-option="KIND.NAME" gets its name, limits, choices and default from that request's model.
import { OPTIONS } from "/facts.js";
import { el } from "./dom.js";

function optionOf(field) {
  const [kind, name] = field.dataset.option.split(".");
  return { name, ...OPTIONS[kind][name] };
}

/** A page lists only the choices that it has words for. */
function listChoices(select, choices) {
  const worded = (value) => [...select.options].find((option) => option.value === String(value));
  const listed = choices.map((choice) => worded(choice) ?? el("option", {}, String(choice)));
  select.replaceChildren(...[worded(""), ...listed].filter(Boolean));
  select.selectedIndex = 0;
}

export function declare(field) {
  const { name, usual, choices, limits: { min, max, maxLength } } = optionOf(field);
  field.name = name;
  // A textarea would cut a pasted file short, where the server refuses it.
  const limits = { min, max, maxlength: field.type === "text" ? maxLength : undefined };
  for (const [limit, value] of Object.entries(limits)) if (value !== undefined) field.setAttribute(limit, value);
  if (field.options) listChoices(field, choices);
  if (usual !== null && field.options?.[0].value !== "") write(field, usual);
}

export function read(field) {
  if (field.type === "checkbox") return field.checked;
  if (["text", "textarea", "color"].includes(field.type)) return field.value;
  if (field.value === "") return null;
  if (!field.options) return Number(field.value);
  const choices = field.dataset.option ? optionOf(field).choices : [];
  return choices.find((choice) => String(choice) === field.value) ?? field.value;
}

/** Leaves alone what already means this value, and a number that has been emptied in order to type another. */
export function write(field, value) {
  const isBeingTyped = field === document.activeElement && field.type === "number" && field.value === "";
  if (isBeingTyped || read(field) === value) return;
  if (value === null && ["range", "color"].includes(field.type)) return;
  field[field.type === "checkbox" ? "checked" : "value"] = value ?? "";
}

/** Enter presses the button of a field's own card, or any that its `data-enter` names, and not the form's first. */
export function pressOnEnter(event) {
  const { key, target } = event;
  if (key !== "Enter" || !target.matches("main form input:not([type=file], [type=color])")) return;
  event.preventDefault();
  const { enter } = target.dataset;
  if (enter) target.form.querySelector(`button[value=${enter}]`)?.click();
  else target.closest(".card")?.querySelector("button:not([type])")?.click();
}
