/** @import { Decision } from "@jostle/jostle" */

/**
 * @typedef {object} Fixture What npm_test.go hands to each runtime.
 * @property {string} source A policy.
 * @property {string[]} records
 * @property {Decision[]} decisions The answers of jostle check.
 * @typedef {Record<string, (fixture: Fixture) => Promise<void>>} Cases
 */

export const CARD = "4111 1111 1111 1111";

export const STREAMING = `
[[test]]
name = "card"
assert = "not has_pii(output, ['card'])"
[[test]]
name = "code name"
operator = "not_matches"
value = '🦊+ ?den|caf.'
action = "mask"
`;

/** @type {(seed: number) => (below: number) => number} */
export function random(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** @type {(draw: (below: number) => number) => string} */
export function replyFrom(draw) {
  const words = [
    "🦊",
    "🦊 den",
    "café",
    "caf😀",
    "den",
    " ",
    " ",
    "Hello. ",
    "\n",
    "\uFEFF",
    "\0",
    "\uD83E",
    ` ${CARD} `,
  ];
  return Array.from({ length: 1 + draw(8) }, () => words[draw(words.length)]).join("");
}

/**
 * Cuts in two at every place, and then at all places at once.
 * @template {string | Uint8Array} Whole
 * @param {Whole} whole
 */
export function cuts(whole) {
  const places = Array.from({ length: whole.length }, (_, at) => at);
  const halves = places.map((at) => [whole.slice(0, at), whole.slice(at)]);
  return /** @type {Whole[][]} */ ([...halves, places.map((at) => whole.slice(at, at + 1))]);
}

/** @type {<Chunk>(chunks: Chunk[]) => ReadableStream<Chunk>} */
export function streamOf(chunks) {
  let sent = 0;
  return new ReadableStream({
    pull: (controller) => (sent < chunks.length ? controller.enqueue(chunks[sent++]) : controller.close()),
  });
}
