/** @import { Decision, Policy } from "./index.js" */
import { wasiImports } from "./wasi.js";

/**
 * @typedef {"whole" | "input" | "reply" | "sideText"} Part
 * @typedef {{ text: string, decision: Decision, offsets: [number, number][][] }} Decided
 * @typedef {object} Replies What the module answers to each call.
 * @property {Record<Part, Partial<Pick<Policy, "tests" | "holding" | "skipped">>>} load
 * @property {Decided} check
 * @property {{ text: string }} mask
 * @property {object} open
 * @property {{ text: string, ok: boolean }} push
 * @property {Decided} end
 * @property {object} drop
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} _initialize
 * @property {(size: number) => number} jostle_reserve
 * @property {() => number} jostle_call
 */

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** One instance of the module. Once it has trapped, it answers nothing more. */
export class Instance {
  /** @type {Exports | undefined} */
  #exports;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    const instance = new WebAssembly.Instance(
      module,
      wasiImports(module, () => exports.memory.buffer),
    );
    const exports = /** @type {Exports} */ (instance.exports);
    if (!("jostle_call" in exports)) throw new TypeError("the module is not this release's checker: build it again");
    exports._initialize();
    this.#exports = exports;
  }

  get broken() {
    return this.#exports === undefined;
  }

  /**
   * @template {keyof Replies} Name
   * @param {Name} name
   * @param {object} parameters
   * @param {Uint8Array} [body]
   * @returns {Replies[Name]}
   */
  call(name, parameters, body = new Uint8Array()) {
    const reply = JSON.parse(this.#exchange(encoder.encode(`${JSON.stringify({ name, ...parameters })}\n`), body));
    if ("refusal" in reply) throw new Error(reply.refusal);
    return reply;
  }

  /** @type {(head: Uint8Array, body: Uint8Array) => string} */
  #exchange(head, body) {
    const exports = this.#exports;
    if (!exports) throw new Error("the checker broke while the stream was open");
    try {
      // Addresses are unsigned, and any call may move the memory, so each view is made anew.
      const start = exports.jostle_reserve(head.length + body.length) >>> 0;
      const request = new Uint8Array(exports.memory.buffer, start);
      request.set(head);
      request.set(body, head.length);
      const address = exports.jostle_call() >>> 0;
      const reply = new Uint8Array(exports.memory.buffer, address);
      return decoder.decode(reply.subarray(0, reply.indexOf(0)));
    } catch (cause) {
      this.#exports = undefined;
      throw new Error(`the checker broke: ${cause}`, { cause });
    }
  }
}
