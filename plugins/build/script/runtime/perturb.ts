import type { Audio, Declared, Entity, Input, Params, Perturbation, Proposal } from "../../../../sdk/ts/index.ts";
import { native } from "./native.ts";
import { mustReturnNothing } from "./params.ts";
import { rewindRegexes } from "./regexes.ts";
import { Reader, toSamples, writeBytes } from "./values.ts";

const audioForm = 2;
const { site, replaceEach, below } = native;
const noEntities: readonly Entity[] = Object.freeze([]);

/** The text of the current row. */
let text = "";

function pick<T>(options: readonly T[]): T {
  return options[below(options.length)];
}

const out: Proposal = Object.freeze<Proposal>({
  replaceEach(pattern, replacement): void {
    if (typeof replacement !== "function") {
      throw new TypeError('replaceEach takes a regex and a function, as in replaceEach(/a/, () => "b")');
    }
    replaceEach(text, pattern, replacement);
  },
  replace: (start, end, replacement) => site(start, end, replacement),
  site: (...edits) => site(...edits.flatMap((edit) => [edit.start, edit.end, edit.text])),
  rewrite(changed: string): void {
    if (changed !== text) site(0, text.length, changed);
  },
  population(count: number): void {
    if (count !== count >>> 0) throw new RangeError(`a population is a whole number from 0, not ${count}`);
    native.population(count);
  },
  audio({ rate, samples }: Audio): void {
    const bytes = new Uint8Array(Float32Array.from(samples).buffer);
    native.restart(0);
    native.u8(audioForm);
    native.u32(rate);
    writeBytes(bytes);
  },
});

function withEntitiesAndAudio(rest: Uint8Array): Input {
  const reader = new Reader(rest);
  const utf8 = native.encode(text);
  const index = (): number => native.decode(utf8.subarray(0, reader.u32())).length;
  const entities = reader.list(() => ({ label: reader.text(), start: index(), end: index() }));
  const rate = reader.u32();
  const audio = rate === 0 ? undefined : { rate, samples: toSamples(reader.bytes()) };
  return { text, entities, audio, below, pick };
}

export type Perturber = (text: string, rest?: Uint8Array) => void;

export function perturber(item: Perturbation, params: Params<Declared>): Perturber {
  return (rowText, rest) => {
    text = rowText;
    rewindRegexes();
    const input = rest === undefined ? { text, entities: noEntities, below, pick } : withEntitiesAndAudio(rest);
    const result = item.propose(input, out, params);
    if (result !== undefined) mustReturnNothing("propose, which gives its changes to `out`,", result);
  };
}
