/** @import { Columns, Decision, StreamFilter } from "./index.js" */
/** @import { Part } from "./instance.js" */
/** @import { Checker } from "./policy.js" */
import { checkSize, decodeDecision, encodeRecord, encodeText, isBytes, refusal } from "./wire.js";

const endsInsidePair = /[\uD800-\uDBFF]$/;

/** @implements {StreamFilter} */
export class Filter {
  #checker;
  #id = 0;
  #size = 0;
  #decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  /** The first half of a surrogate pair, which has no UTF-8 until the second arrives. */
  #half = "";
  /** @type {Decision | undefined} It is set once the stream is over. */
  #decision;

  /**
   * @param {Checker} checker
   * @param {Part} part
   * @param {Columns} record
   */
  constructor(checker, part, record) {
    this.#checker = checker;
    try {
      this.#id = checker.streams.add(this, checker.instance());
      this.#send("open", encodeRecord(record), part);
    } catch (error) {
      this.#finish(refusal(error));
    }
  }

  /** @type {StreamFilter["push"]} */
  push(chunk) {
    if (this.#decision) return { text: "", ok: false };
    if (chunk === null || chunk === undefined) return { text: "", ok: true };
    try {
      const text = this.#half + this.#decode(chunk);
      this.#half = endsInsidePair.test(text.slice(-1)) ? text.slice(-1) : "";
      return this.#send("push", encodeText(text.slice(0, text.length - this.#half.length)));
    } catch (error) {
      this.#finish(refusal(error));
      return { text: "", ok: false };
    }
  }

  /** @type {StreamFilter["end"]} */
  end(reply = {}) {
    if (this.#decision) return { text: "", decision: this.#decision };
    try {
      const last = this.#send("push", encodeText(this.#half + this.#decoder.decode()));
      const decided = this.#send("end", encodeRecord(reply));
      return { text: last.text + decided.text, decision: this.#finish(decodeDecision(decided)) };
    } catch (error) {
      return { text: "", decision: this.#finish(refusal(error)) };
    }
  }

  close() {
    if (!this.#decision) this.#finish(refusal("the stream was closed before its end"));
  }

  /** @type {(chunk: unknown) => string} */
  #decode(chunk) {
    if (isBytes(chunk)) return this.#decoder.decode(chunk, { stream: true });
    if (typeof chunk === "string") return this.#decoder.decode() + chunk;
    throw new TypeError("a chunk must be a string or a Uint8Array");
  }

  /**
   * @template {"open" | "push" | "end"} Name
   * @param {Name} name
   * @param {Uint8Array} body
   * @param {Part} [part]
   */
  #send(name, body, part) {
    this.#size += body.length;
    checkSize(this.#size, this.#checker.maxBytes);
    return this.#checker.streams.grow(this.#id, body.length).call(name, { part, stream: this.#id }, body);
  }

  /** @type {(decision: Decision) => Decision} */
  #finish(decision) {
    this.#decision = decision;
    this.#checker.streams.drop(this.#id);
    return decision;
  }
}
