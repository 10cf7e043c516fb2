// Offers the items of ../fixture through the TypeScript kit, and a check that runs away or looks for a way out.

import { type Answer, check, Failure, model, perturbation, plugin, service } from "../../../sdk/ts/index.ts";

let greeting = "";
let ending = "";
const leaked: Uint8Array[] = [];

const mark = perturbation({
  doc: 'Marks "entities".',
  example: "text",
  params: { with: { kind: "string", default: "*", choices: ["*", "_"] } },
  propose(input, out, params): void {
    const { text } = input;
    if (text === "panic") throw new Error("panic: a bad row");
    if (text === "error") throw new Error("a refused row");
    if (text === "loop") for (;;);
    if (text === "leak") leaked.push(new Uint8Array(4 << 20));
    if (text === "print") console.log("a printed", "line");
    for (const { start, end, label } of input.entities) {
      out.site({ start, end: start, text: params.with }, { start: end, end, text: label });
    }
    out.replace(text.length, text.length, String(input.below(1000)));
    out.population(new TextEncoder().encode(text).length);
  },
});

const gain = perturbation({
  audio: true,
  params: { factor: { kind: "number", default: 2 } },
  propose({ audio }, out, { factor }): void {
    if (audio) out.audio({ rate: audio.rate, samples: audio.samples.map((sample) => sample * factor) });
  },
});

const recurse = (depth: number): number => recurse(depth + 1) + 1;

const attempts: Record<string, () => unknown> = {
  regex: () => /(a+)+$/.test(`${"a".repeat(64)}!`),
  recurse: () => recurse(0),
  nest: () => JSON.parse("[".repeat(1e6)),
  catchLoop(): never {
    for (;;) {
      try {
        for (;;);
      } catch {}
    }
  },
  catchMemory(): string {
    try {
      for (;;) leaked.push(new Uint8Array(1 << 20));
    } catch {
      return "survived";
    }
  },
  flood(): never {
    for (;;) console.log("x".repeat(1000));
  },
  year: () => new Date().getFullYear(),
  ways: () => ["native", "process", "require", "fetch", "std", "os", "setTimeout"].filter((name) => name in globalThis),
};

const echo = model({
  sampleRate: 8000,
  columns: ["speaker"],
  predict({ text, inputs, row, audio }, setup): Answer {
    if (text === "refuse") throw new Failure("refused", "not this one");
    if (text === "fatal") throw new Failure("fatal", "no more");
    return {
      output: inputs.join("+"),
      scores: { yes: 0.75 },
      slots: row,
      entities: [{ label: setup.task, start: 0, end: text.length }],
      alternatives: [{ output: setup.inputs.join("+") }],
      meta: { samples: audio?.samples.length ?? 0 },
    };
  },
});

const relay = service({
  params: { url: { kind: "string", required: true } },
  hosts: ["api.example.com"],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the host fills it in
  secrets: { Authorization: "Bearer ${KEY}" },
  request: ({ text, row }, { params }) => ({ url: params.url, headers: row as Record<string, string>, json: { text } }),
  answer: ({ body, status, headers, json }) => ({
    output: new TextDecoder().decode(body),
    meta: { status, headers, json },
  }),
});

export default plugin({
  config: { greeting: { kind: "string", doc: "How greet starts.", default: "Hello" } },
  configure(config, file): void {
    greeting = config.greeting;
    ending = new TextDecoder().decode(file);
  },
  perturbations: { mark, gain },
  checks: {
    same: check({ args: ["any"], result: "any", call: (value) => value }),
    greet: check({ args: ["string"], result: "string", call: (name) => `${greeting} ${name}${ending}` }),
    try: check({ args: ["string"], result: "any", call: (what) => attempts[what]() }),
  },
  models: { echo, relay },
});
