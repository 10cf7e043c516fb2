import type { Answer, Entity, HTTPReply, Request } from "../../../../sdk/ts/index.ts";
import { native } from "./native.ts";
import { checkKeys } from "./params.ts";
import { toSamples } from "./values.ts";

export interface ModelRow {
  inputs?: string[];
  audio?: { rate: number; samples: Uint8Array };
  row?: Record<string, unknown>;
  reply: HTTPReply;
}

export function toRequest({ inputs, audio, row }: ModelRow): Request {
  return {
    text: inputs?.[0] ?? "",
    inputs: inputs ?? [],
    row: row ?? {},
    audio: audio ? { rate: audio.rate, samples: toSamples(audio.samples) } : undefined,
  };
}

function byteOffset(text: string, index: number): number {
  const inText = Number.isInteger(index) && index >= 0 && index <= text.length;
  if (!inText) throw new RangeError(`an entity's ${index} is not an index of the text`);
  const before = text.slice(0, index);
  if (!before.isWellFormed()) throw new RangeError(`an entity's index ${index} cuts a character in two`);
  return native.encode(before).length;
}

export function withByteOffsets(answer: Answer, text: string): Answer {
  checkKeys("an answer", answer, "output scores entities slots alternatives meta");
  const inBytes = ({ label, start, end }: Entity): Entity => ({
    label,
    start: byteOffset(text, start),
    end: byteOffset(text, end),
  });
  return {
    ...answer,
    entities: answer.entities?.map(inBytes),
    alternatives: answer.alternatives?.map((alternative) => withByteOffsets(alternative, text)),
  };
}
