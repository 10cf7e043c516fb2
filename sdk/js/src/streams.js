/** @import { Instance } from "./instance.js" */

/** What a stream is taken to cost before its first byte. */
const OVERHEAD_BYTES = 4096;

/**
 * The streams that are open in the module. A filter's owner may forget it, and a runtime need never
 * run a finalizer, so their bytes are bounded too.
 */
export class OpenStreams {
  /** @type {Map<number, { instance: Instance, bytes: number }>} The longest idle is first. */
  #open = new Map();
  #bytes = 0;
  #lastId = 0;
  #limit;
  /** @type {FinalizationRegistry<number> | undefined} workerd has none at older compatibility dates. */
  #forgotten = globalThis.FinalizationRegistry && new FinalizationRegistry((id) => this.drop(id));

  /** @param {number} limit */
  constructor(limit) {
    this.#limit = limit;
  }

  /** @type {(owner: object, instance: Instance) => number} */
  add(owner, instance) {
    // The module's int has 64 bits, so ids do not wrap.
    const id = ++this.#lastId;
    this.#open.set(id, { instance, bytes: OVERHEAD_BYTES });
    this.#bytes += OVERHEAD_BYTES;
    this.#forgotten?.register(owner, id);
    return id;
  }

  /**
   * Makes room for more bytes of a stream, and returns the instance that it is open in.
   * @type {(id: number, bytes: number) => Instance}
   */
  grow(id, bytes) {
    const stream = this.#open.get(id);
    if (stream) {
      this.#open.delete(id);
      this.#open.set(id, stream);
      stream.bytes += bytes;
      this.#bytes += bytes;
    }
    if (this.#bytes > this.#limit) this.#dropIdlest();
    if (!stream || !this.#open.has(id)) {
      throw new RangeError(`the open streams were over the limit of ${this.#limit} bytes (maxOpenBytes)`);
    }
    return stream.instance;
  }

  #dropIdlest() {
    for (const id of this.#open.keys()) {
      if (this.#bytes <= this.#limit) return;
      this.drop(id);
    }
  }

  /** @type {(id: number) => void} */
  drop(id) {
    const stream = this.#open.get(id);
    if (!stream) return;
    this.#open.delete(id);
    this.#bytes -= stream.bytes;
    try {
      stream.instance.call("drop", { stream: id });
    } catch {
      // Only a broken instance fails here, and its memory has gone with it.
    }
  }
}
