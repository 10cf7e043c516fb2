/** @import { Decision } from "./index.js" */
/** @import { Decided } from "./instance.js" */

const encoder = new TextEncoder();

/** @type {(value: unknown) => string} */
const kindOf = (value) => Object.prototype.toString.call(value).slice("[object ".length, -1);

const jsonKinds = new Set(["Object", "Array", "String", "Number", "Boolean", "Null", "Undefined"]);

/**
 * Refuses what JSON.stringify would write as {} or null, such as a promise that was not awaited: it
 * would pass any rule.
 * @type {(key: string, value: unknown) => unknown}
 */
function faithfully(key, value) {
  const isNotFinite = typeof value === "number" && !Number.isFinite(value);
  if (isNotFinite || !jsonKinds.has(kindOf(value))) {
    const place = key ? JSON.stringify(key) : "the record";
    throw new TypeError(`${place} is not JSON: ${isNotFinite ? value : kindOf(value)}`);
  }
  return value;
}

/** @type {(record: unknown) => Uint8Array} */
export const encodeRecord = (record) => encoder.encode(JSON.stringify(record, faithfully));

/** @type {(text: unknown) => Uint8Array} */
export function encodeText(text) {
  if (typeof text !== "string") throw new TypeError(`expected a string, got ${kindOf(text)}`);
  return encoder.encode(text);
}

/** @type {(value: unknown) => value is Uint8Array} */
export function isBytes(value) {
  return kindOf(value) === "Uint8Array";
}

/** @type {(size: number, limit: number) => void} */
export function checkSize(size, limit) {
  if (size > limit) throw new RangeError(`the record is over the limit of ${limit} bytes (maxBytes)`);
}

/** @type {(decided: Decided) => Decision} */
export function decodeDecision({ decision, offsets }) {
  decision.violations.forEach((violation, i) => {
    violation.spans = violation.spans.map(({ column, start, end }, j) => {
      const [from, to] = offsets[i][j];
      return { column, start: from, end: to, codePoints: { start, end } };
    });
  });
  return decision;
}

/** @type {(error: unknown) => Decision} */
export function refusal(error) {
  return { allow: false, error: error instanceof Error ? error.message : String(error), violations: [] };
}
