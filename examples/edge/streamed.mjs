/** @import { StreamFilter } from "@jostle/jostle" */
/** @import { Guard } from "./handler.mjs" */
import { BlockedError } from "@jostle/jostle";

import { EventReader } from "./events.mjs";

/** @typedef {{ index?: number, delta: Record<string, unknown>, finish_reason?: string | null }} Choice */

const SIDE_TEXTS = ["reasoning", "reasoning_content", "refusal"];
const MAX_CHOICES = 128;

/**
 * Filters the events of a streamed chat completion. Each is written anew from the fields that were
 * read, and anything else ends the reply as a block does, with `content_filter`.
 * @type {(guard: Guard) => TransformStream<string, string>}
 */
export function filterEvents(guard) {
  const reader = new EventReader();
  /** @type {Completion} */
  let completion;

  /** @type {(controller: TransformStreamDefaultController<string>, step: () => void) => void} */
  function attempt(controller, step) {
    try {
      step();
    } catch (error) {
      // A parser's message quotes the reply.
      if (error instanceof SyntaxError) guard.log(new Error("an event is not JSON"));
      else if (!(error instanceof BlockedError)) guard.log(error);
      completion.withhold();
    }
    if (completion.done) controller.terminate();
  }

  /** @type {Transformer<string, string> & { cancel(): void }} */
  const transformer = {
    start(controller) {
      completion = new Completion(guard, (data) => controller.enqueue(`data: ${data}\n\n`));
    },
    transform: (chunk, controller) =>
      attempt(controller, () => {
        for (const data of reader.read(chunk)) {
          if (data === "[DONE]") return completion.end();
          completion.take(JSON.parse(data));
        }
      }),
    flush: (controller) => attempt(controller, () => completion.hangUp()),
    cancel: () => completion.close(),
  };
  return new TransformStream(transformer);
}

class Completion {
  done = false;
  #guard;
  #write;
  #envelope = {};
  /** @type {Map<number, Map<string, StreamFilter>>} Each unfinished choice has a filter for each of its texts. */
  #open = new Map();
  /** @type {Set<number>} */
  #finished = new Set();

  /**
   * @param {Guard} guard
   * @param {(data: string) => void} write
   */
  constructor(guard, write) {
    this.#guard = guard;
    this.#write = write;
  }

  /** @type {(chunk: Record<string, unknown>) => void} */
  take({ id, object, created, model, choices, usage }) {
    if (!Array.isArray(choices)) throw new Error("an event is not part of a chat completion");
    this.#envelope = { id, object, created, model };
    for (const choice of choices) this.#takeChoice(choice);
    if (usage) this.#write(JSON.stringify({ ...this.#envelope, choices: [], usage }));
  }

  end() {
    for (const index of this.#open.keys()) this.#finish(index, "stop");
    this.#conclude();
  }

  hangUp() {
    if (this.#open.size > 0 || this.#finished.size === 0) throw new Error("the reply was cut short");
    this.#conclude();
  }

  withhold() {
    for (const index of this.#open.size > 0 ? this.#open.keys() : [0]) this.#send(index, {}, "content_filter");
    this.#conclude();
  }

  close() {
    for (const filters of this.#open.values()) for (const filter of filters.values()) filter.close();
  }

  #conclude() {
    this.close();
    this.done = true;
    this.#write("[DONE]");
  }

  /** @type {(choice: Choice) => void} */
  #takeChoice({ index = 0, delta, finish_reason }) {
    const isInRange = Number.isInteger(index) && index >= 0 && index < MAX_CHOICES;
    if (!isInRange || !delta) throw new Error("cannot read a choice");
    const { role, ...texts } = delta;
    const fields = Object.entries(texts).filter(([, text]) => !["null", '""', "[]"].includes(JSON.stringify(text)));
    if (this.#finished.has(index)) {
      if (fields.length > 0) throw new Error("a choice went on after its end");
      return;
    }
    // Rules on the output apply to a choice that has none, too.
    this.#filter(index, "content");
    if (role) this.#send(index, { role: "assistant" });
    for (const [field, text] of fields) this.#push(index, field, text);
    if (finish_reason) this.#finish(index, finish_reason);
  }

  /** @type {(index: number, field: string) => StreamFilter} */
  #filter(index, field) {
    const { policy, columns } = this.#guard;
    const filters = this.#open.get(index) ?? new Map();
    if (!filters.has(field)) filters.set(field, (field === "content" ? policy : policy.forSideText).stream(columns));
    this.#open.set(index, filters);
    return filters.get(field);
  }

  /** @type {(index: number, field: string, chunk: unknown) => void} */
  #push(index, field, chunk) {
    const isKnown = field === "content" || SIDE_TEXTS.includes(field);
    if (!isKnown || typeof chunk !== "string") throw new Error(`cannot read ${field} in a stream`);
    const filter = this.#filter(index, field);
    const { text, ok } = filter.push(chunk);
    if (text) this.#send(index, { [field]: text });
    if (!ok) this.#guard.enforce(filter.end().decision);
  }

  /** @type {(index: number, finish_reason: string) => void} */
  #finish(index, finish_reason) {
    /** @type {Record<string, string>} */
    const rest = {};
    for (const [field, filter] of this.#open.get(index) ?? []) {
      const { text, decision } = filter.end({ finish_reason });
      this.#guard.enforce(decision);
      if (text) rest[field] = text;
    }
    this.#open.delete(index);
    this.#finished.add(index);
    this.#send(index, rest, finish_reason);
  }

  /** @type {(index: number, delta: object, finish_reason?: string | null) => void} */
  #send(index, delta, finish_reason = null) {
    this.#write(JSON.stringify({ ...this.#envelope, choices: [{ index, delta, finish_reason }] }));
  }
}
