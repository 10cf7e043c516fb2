/** @import { Chunk, Decision, StreamFilter, TransformOptions } from "./index.js" */

export class BlockedError extends Error {
  name = "BlockedError";

  /** @param {Decision} decision */
  constructor(decision) {
    const tests = decision.violations.filter(({ action }) => action === "block").map(({ test }) => test);
    super(`the reply was blocked: ${decision.error ?? tests.join(", ")}`);
    this.decision = decision;
  }
}

/** @type {(filter: StreamFilter, options: TransformOptions) => TransformStream<Chunk, string>} */
export function transformWith(filter, { reply, onDecision }) {
  /** @type {(controller: TransformStreamDefaultController<string>, columns: TransformOptions["reply"]) => void} */
  function finish(controller, columns) {
    try {
      const { text, decision } = filter.end(columns?.());
      onDecision?.(decision);
      if (!decision.allow) throw new BlockedError(decision);
      if (text) controller.enqueue(text);
    } finally {
      filter.close();
    }
  }

  /** @type {Transformer<Chunk, string> & { cancel(): void }} */
  const transformer = {
    transform(chunk, controller) {
      const { text, ok } = filter.push(chunk);
      if (text) controller.enqueue(text);
      if (!ok) finish(controller, undefined);
    },
    flush: (controller) => finish(controller, reply),
    cancel: () => filter.close(),
  };
  return new TransformStream(transformer);
}
