// @ts-check
// Designs that were stored when a photograph was neither framed nor cut out. Touch-ups were painted on that wall, so they keep it.
import * as sides from "./sides.js";
import { FRAME_FORMAT } from "./touch-ups.js";

/** @typedef {{ frame: { format?: number }, strokes: unknown[] }} Sheet */

const AS_IT_WAS = { framing: "whole", backdrop: "keep" };

/** @type {(values: { sheets: Sheet[] } | null) => boolean} */
const isOld = (values) => values?.sheets.some(({ frame }) => !frame.format) ?? false;

/** The changes that a link's state needs, if any. */
export function upgradedLink() {
  if (!sides.both().some(isOld)) return {};
  /** @type {(sheet: Sheet) => Sheet} */
  const marked = (sheet) => ({ ...sheet, frame: { ...sheet.frame, format: FRAME_FORMAT } });
  const [front, back] = sides.both().map((values) => (isOld(values) ? { ...values, ...AS_IT_WAS, sheets: values.sheets.map(marked) } : values));
  return sides.having([front, back]);
}

/**
 * The options that a job's design needs, if any. A result of that time has no crop.
 * @param {{ result?: { crop?: number[], pictures?: number } | null }} job
 */
export function upgradedJob({ result }) {
  if (!result || result.crop) return {};
  return result.pictures === 2 ? { ...AS_IT_WAS, back_framing: "whole", back_backdrop: "keep" } : AS_IT_WAS;
}
