// @ts-check
// Designs that earlier releases stored in links and jobs.
import { state } from "../shared/page.js";
import * as sides from "./sides.js";
import { FRAME_FORMAT } from "./touch-ups.js";

/** @typedef {{ frame: { format?: number }, strokes: unknown[] }} Sheet */

/** Links of version 1.0 have a saved wall's options in `set_aside`. */
export const KEPT = { set_aside: null };

/** A photograph was once neither framed nor cut out. Touch-ups were painted on that wall, so they keep it. */
const AS_IT_WAS = { framing: "whole", backdrop: "keep" };

/** @type {(values: { sheets: Sheet[] } | null) => boolean} */
const isOld = (values) => values?.sheets.some(({ frame }) => !frame.format) ?? false;

/** The changes that a link's state needs, if any. */
export function upgradedLink() {
  const { set_aside } = /** @type {{ set_aside: { saved: object } | null }} */ (state);
  return { ...withOldTouchUps(), ...(set_aside && { ...KEPT, saved: set_aside.saved }) };
}

function withOldTouchUps() {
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
