/** @import { Decision, LoadOptions, Policy } from "@jostle/jostle" */
import assert from "node:assert/strict";
import { BlockedError, loadPolicy } from "@jostle/jostle";

import { CARD, cuts, random, replyFrom, STREAMING, streamOf } from "./support.js";

/** @type {(decision: Decision) => object} */
const inCodePoints = (decision) => ({
  ...decision,
  violations: decision.violations.map((violation) => ({
    ...violation,
    spans: violation.spans.map(({ column, codePoints }) => ({ column, ...codePoints })),
  })),
});

/** @type {(options?: LoadOptions) => Promise<{ policy: Policy, memory: WebAssembly.Memory }>} */
async function loadWithMemory(options) {
  const { Instance } = WebAssembly;
  /** @type {WebAssembly.Memory[]} */
  const memories = [];
  WebAssembly.Instance = new Proxy(Instance, {
    construct(_, [module, imports]) {
      const instance = new Instance(module, imports);
      memories.push(/** @type {WebAssembly.Memory} */ (instance.exports.memory));
      return instance;
    },
  });
  try {
    return { policy: await loadPolicy(STREAMING, options), memory: memories[0] };
  } finally {
    WebAssembly.Instance = Instance;
  }
}

/** @type {import("./support.js").Cases} */
export const cases = {
  async "decides as jostle check does"({ source, records, decisions }) {
    const policy = await loadPolicy(source);
    assert.deepEqual(records.map(policy.check).map(inCodePoints), decisions);
  },

  async "gives offsets that slice a string"() {
    const policy = await loadPolicy(`[data]\noutput = "reply.text"\n${STREAMING}`);
    const text = "😀\uD83E 🦊🦊 den, 😀 caf😀";
    const { output, violations } = policy.check({ reply: { text } });
    assert.equal(output, "😀\uFFFD ******, 😀 ****");
    const matches = violations[0].spans.map(({ start, end }) => text.slice(start, end));
    assert.deepEqual(matches, ["🦊🦊 den", "caf😀"]);
    assert.doesNotMatch(policy.mask(`It is ${CARD}.`), /4111 1111/);
  },

  async "blocks what it cannot read"() {
    const policy = await loadPolicy(STREAMING, { maxBytes: 100 });
    for (const output of [Promise.resolve(CARD), new Map(), Number.NaN, 1n, () => CARD, "a".repeat(100)]) {
      const { allow, error } = policy.check({ output });
      assert.ok(!allow && error, String(output));
    }
    for (const record of ["", "[]", "null", CARD, "{}"]) assert.equal(policy.check(record).allow, false);
    for (const chunks of [
      [Uint8Array.of(0xff)],
      [Uint8Array.of(0xf0)],
      [Uint8Array.of(0xf0), "a"],
      ["a".repeat(101)],
    ]) {
      const filter = policy.stream();
      assert.equal(chunks.map((chunk) => filter.push(chunk).text).join(""), "");
      assert.equal(filter.end().decision.allow, false);
    }
  },

  async "takes a delta without text for nothing"() {
    const filter = (await loadPolicy(STREAMING)).stream();
    const pieces = [null, "Good ", undefined, "day."].map((chunk) => filter.push(chunk).text);
    assert.equal(pieces.join("") + filter.end().text, "Good day.");
  },

  async "refuses a wrong policy, and reads only the files it is given"() {
    await assert.rejects(loadPolicy('[[test]]\nassert = "nope("', { path: "a.toml" }), /a\.toml:2/);
    await assert.rejects(loadPolicy(`${STREAMING}examples = { pass = ["café"] }`), /code name/);
    await assert.rejects(loadPolicy("./policy.toml"), /takes the text of a policy/);
    await assert.rejects(loadPolicy(STREAMING, { maxBytes: Number.NaN }), /maxBytes/);
    const source = `[[test]]\nname = "shape"\nassert = "matches_schema(output, 'list.json')"`;
    await assert.rejects(loadPolicy(source), /list\.json/);
    const policy = await loadPolicy(source, { files: { "list.json": '{"type": "array"}' } });
    assert.deepEqual([policy.check({ output: "[]" }).allow, policy.check({ output: "{}" }).allow], [true, false]);
    assert.deepEqual([policy.holding, policy.forInput.tests], [["shape"], []]);
  },

  async "streams the same text however it is cut"() {
    const policy = await loadPolicy(STREAMING);
    const draw = random(1);
    const seen = new Set();
    for (let i = 0; i < 40; i++) {
      const output = replyFrom(draw);
      const whole = policy.check({ output });
      seen.add(whole.allow);
      const beforeCard = String(policy.check({ output: output.replace(/4111.*/s, "4") }).output).slice(0, -1);
      for (const chunks of [...cuts(output), ...cuts(new TextEncoder().encode(output))]) {
        const filter = policy.stream();
        const pieces = chunks.map((chunk) => filter.push(chunk).text);
        const { text, decision } = filter.end();
        const sent = pieces.join("") + text;
        assert.ok(pieces.every((piece) => piece.isWellFormed()));
        assert.equal(decision.allow, whole.allow);
        if (whole.allow) assert.deepEqual([sent, decision], [whole.output, whole]);
        else assert.ok(beforeCard.startsWith(sent), JSON.stringify({ chunks, sent }));
      }
    }
    assert.equal(seen.size, 2);
  },

  async "is a TransformStream too"() {
    const policy = await loadPolicy(STREAMING);
    let sent = "";
    /** @type {(...chunks: string[]) => Promise<void>} */
    const pipe = async (...chunks) => {
      for await (const text of streamOf(chunks).pipeThrough(policy.transform())) sent += text;
    };
    await pipe("A \uD83E", "\uDD8A d", "en. caf");
    assert.equal(sent, "A *****. caf");
    await assert.rejects(pipe("! It is 41", `${CARD.slice(2)}. Bye.`), BlockedError);
    assert.equal(sent, "A *****. caf! It is ");
  },

  async "blocks on a trap, and then starts afresh"() {
    const { policy, memory } = await loadWithMemory();
    const filter = policy.stream();
    filter.push("It is 4111 1111");
    // With every pointer out of bounds, the next call traps.
    new Uint8Array(memory.buffer).fill(0xff);
    const { allow, error } = policy.check({ output: "Hello." });
    assert.equal(allow, false);
    assert.match(String(error), /the checker broke: RuntimeError/);
    assert.equal(policy.check({ output: "Hello." }).allow, true);
    assert.deepEqual(filter.push(" 1111 1111."), { text: "", ok: false });
    assert.equal(filter.end().decision.allow, false);
    assert.equal(policy.stream().end().decision.allow, true);
  },

  async "frees streams that are cancelled or forgotten"() {
    const { policy, memory } = await loadWithMemory({ maxOpenBytes: 1 << 20 });
    const columns = { padding: "a".repeat(100_000) };
    const idle = policy.stream();
    for (let i = 0; i < 20; i++) await policy.transform(columns).readable.cancel();
    assert.equal(idle.push("Still open. ").ok, true);

    const busy = policy.stream();
    const before = memory.buffer.byteLength;
    for (let i = 0; i < 300; i++) {
      policy.stream(columns);
      busy.push("a ");
    }
    assert.ok(memory.buffer.byteLength - before < 15_000_000, `it grew by ${memory.buffer.byteLength - before}`);
    assert.match(String(idle.end().decision.error), /maxOpenBytes/);
    assert.equal(busy.end().decision.allow, true);
  },
};
