// What the sandbox has beside the language itself.

declare const console: Record<"log" | "info" | "warn" | "error" | "debug", (...values: unknown[]) => void>;

declare class TextEncoder {
  encode(text?: string): Uint8Array;
}

/** Decodes UTF-8 only. */
declare class TextDecoder {
  decode(bytes?: ArrayBuffer | ArrayBufferView): string;
}
