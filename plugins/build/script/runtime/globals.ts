import { native } from "./native.ts";

function show(value: unknown): string {
  const isData = typeof value === "object" && !(value instanceof Error || value instanceof RegExp);
  try {
    return isData ? JSON.stringify(value) : String(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

function log(...values: unknown[]): void {
  native.print(`${values.map(show).join(" ")}\n`);
}

class TextEncoder {
  encode(text = ""): Uint8Array {
    return native.encode(text.toWellFormed());
  }
}

class TextDecoder {
  constructor(encoding = "utf-8") {
    if (!/^utf-?8$/i.test(encoding)) throw new RangeError(`only UTF-8 can be decoded, not ${encoding}`);
  }

  decode(bytes: ArrayBuffer | ArrayBufferView = new ArrayBuffer(0)): string {
    const view = ArrayBuffer.isView(bytes) ? bytes : new DataView(bytes);
    const text = native.decode(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
    return text.startsWith("\ufeff") ? text.slice(1) : text;
  }
}

/** Adds what libraries expect of any JavaScript host, and makes Math.random follow the row. */
export function addGlobals(): void {
  const console = { log, info: log, warn: log, error: log, debug: log };
  Object.assign(globalThis, { console, TextEncoder, TextDecoder, self: globalThis, global: globalThis });
  Math.random = native.random;
  // The author's frame may lie under many of a library's.
  Reflect.set(Error, "stackTraceLimit", 64);
}
