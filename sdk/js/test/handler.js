import assert from "node:assert/strict";

import { createHandler } from "../../../examples/edge/handler.mjs";
import { CARD, cuts, STREAMING, streamOf } from "./support.js";

const DONE = "data: [DONE]\n\n";

/** @type {(delta: object, more?: object) => string} */
const event = (delta, more) => `data: ${JSON.stringify({ choices: [{ index: 0, delta, ...more }] })}\r\n\r\n`;

/** @type {(message: object, more?: object) => string} */
const completion = (message, more) => JSON.stringify({ choices: [{ message, ...more }] });

function client(source = STREAMING) {
  let response = new Response();
  /** @type {unknown[]} */
  const logged = [];
  const handler = createHandler({ source, origin: () => response, log: (entry) => logged.push(entry) });

  /** @type {(body: BodyInit, type?: string) => Promise<Response>} */
  const ask = (body, type = "text/plain") => {
    response = new Response(body, { headers: { "content-type": type } });
    return handler.fetch(new Request("https://example.com/chat"));
  };
  /** @type {(chunks: (string | Uint8Array)[]) => Promise<{ raw: string, text: string, reason: string }>} */
  const askStreamed = async (chunks) => {
    const bytes = chunks.map((chunk) => (typeof chunk === "string" ? new TextEncoder().encode(chunk) : chunk));
    const raw = await (await ask(streamOf(bytes), "text/event-stream")).text();
    assert.ok(raw.endsWith(DONE), raw);
    const events = raw.split("\n\n").slice(0, -2);
    const choices = events.flatMap((data) => JSON.parse(data.slice("data: ".length)).choices);
    return { raw, text: choices.map(({ delta }) => delta.content).join(""), reason: choices.at(-1).finish_reason };
  };
  return { ask, askStreamed, logged };
}

/** @type {import("./support.js").Cases} */
export const cases = {
  async "the handler passes, masks and logs a whole reply"() {
    const { ask, logged } = client();
    assert.equal(await (await ask("On its way.")).text(), "On its way.");
    assert.equal(await (await ask("😀 café")).text(), "😀 ****");
    assert.deepEqual(Object(logged[0]).span, { column: "output", start: 2, end: 6 });
    const reply = await ask(completion({ content: "A café" }, { logprobs: ["caf", "é"] }), "application/json");
    assert.equal(await reply.text(), completion({ content: "A ****" }, { logprobs: null }));
  },

  async "the handler withholds a whole reply that it may not or cannot pass"() {
    const { ask, logged } = client();
    const escaped = `{"card": "${CARD.replaceAll(" ", "\\u0020")}"}`;
    const replies = [
      [`It is ${CARD}.`],
      [escaped, "application/json"],
      [completion({ content: CARD }), "application/json"],
      [completion({ content: null, tool_calls: [{ function: { arguments: escaped } }] }), "application/json"],
      [event({ content: "4111 1111" }) + event({ content: " 1111 1111" })],
      ['{"a": "4111 1111"}\n{"a": " 1111 1111"}', "application/json"],
      ['{"choices": [{"text": "café", "logprobs": {"tokens": ["caf", "é"]}}]}', "application/json"],
      ["Hello.", "application/octet-stream"],
      ["Hello.", "text/plain; charset=utf-16"],
    ];
    for (const [body, type] of replies) assert.equal((await ask(body, type)).status, 502, body);
    assert.equal((await ask(Uint8Array.of(0x1f, 0x8b))).status, 502);
    assert.doesNotMatch(JSON.stringify(logged), /4111/);
    assert.equal((await client("[[test]]\nassert = 'nope('").ask("Hello.")).status, 502);
  },

  async "the handler leaks nothing of a streamed reply"() {
    const { askStreamed } = client();
    for (const field of ["content", "reasoning_content"]) {
      for (const pieces of cuts(`It is ${CARD}.`)) {
        const events = pieces.map((piece) => event({ [field]: piece }, { logprobs: [piece] }));
        const { raw, reason } = await askStreamed([...events, DONE]);
        assert.equal(reason, "content_filter");
        assert.doesNotMatch(raw, /[14]/);
      }
    }
    const events = `: ping\n\n${event({ content: "A 🦊" })}${event({ content: " den." }, { finish_reason: "length" })}`;
    for (const chunks of cuts(new TextEncoder().encode(events))) {
      const { text, reason } = await askStreamed(chunks);
      assert.deepEqual([text, reason], ["A *****.", "length"]);
    }
  },

  async "the handler ends a stream that it cannot read"() {
    const { askStreamed, logged } = client();
    const endings = [
      [],
      [`data: ${CARD}\n\n`, DONE],
      ['data: {"type": "content_block_delta", "delta": {"text": "1111"}}\n\n', DONE],
      [event({ tool_calls: [{ function: { arguments: CARD } }] }), DONE],
      [event({ content: [CARD] }), DONE],
    ];
    for (const ending of endings) {
      const { raw, text, reason } = await askStreamed([event({ content: "It is 4111 1111" }), ...ending]);
      assert.deepEqual([text, reason], ["It is ", "content_filter"]);
      assert.doesNotMatch(raw, /[14]/);
    }
    assert.equal(logged.length, endings.length);
    assert.doesNotMatch(logged.join(), /4111/);
  },

  async "the handler sends text before the reply ends, and hangs up with its client"() {
    /** @type {(reason: unknown) => void} */
    let cancel = () => {};
    const cancelled = new Promise((resolve) => {
      cancel = resolve;
    });
    const first = new TextEncoder().encode(event({ content: "Hello there. " }));
    const endless = new ReadableStream({ start: (controller) => controller.enqueue(first), cancel });
    const reader = (await client().ask(endless, "text/event-stream")).body?.getReader();
    assert.match(new TextDecoder().decode((await reader?.read())?.value), /Hello there/);
    await reader?.cancel();
    await cancelled;
  },
};
