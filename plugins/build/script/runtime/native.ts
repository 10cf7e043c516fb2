/** The functions of plugins/build/quickjs/c/guest.c. Those that return nothing write the reply to the current row. */
interface Native {
  /** Adds a site. It takes a start, an end and a replacement for each edit, and turns the indexes into byte offsets. */
  site(...edits: (number | string)[]): void;
  replaceEach(text: string, pattern: RegExp, replacement: (found: string) => string | undefined): void;
  population(count: number): void;
  /** Drops what the row's reply has so far. */
  restart(status: number): void;
  u8(n: number): void;
  u32(n: number): void;
  /** Writes a length and UTF-8. */
  text(text: string): void;
  /** Writes UTF-8 alone. */
  raw(text: string): void;
  append(bytes: Uint8Array): void;
  encode(text: string): Uint8Array;
  decode(bytes: Uint8Array): string;
  random(): number;
  below(n: number): number;
  print(text: string): void;
  /** Runs a script under the name <bundle>. */
  evaluate(source: string): unknown;
  /** Names the object whose methods the module's exports call. */
  serve(server: object): void;
}

export const native: Native = Reflect.get(globalThis, "native");
Reflect.deleteProperty(globalThis, "native");
