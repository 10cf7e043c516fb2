import { native } from "./native.ts";

const tags = { null: 0, bool: 1, int: 2, number: 3, string: 4, list: 5, table: 6, bytes: 7 };
const maxDepth = 64;

/** Reads the encoding of docs/abi.md. It trusts the host's lengths. */
export class Reader {
  private readonly view: DataView;
  private next = 0;

  constructor(private readonly all: Uint8Array) {
    this.view = new DataView(all.buffer);
  }

  private skip(size: number): number {
    this.next += size;
    return this.next - size;
  }

  u32(): number {
    return this.view.getUint32(this.skip(4), true);
  }

  bytes(): Uint8Array {
    const start = this.skip(this.u32());
    return this.all.subarray(start, this.next);
  }

  text(): string {
    return native.decode(this.bytes());
  }

  list<T>(read: () => T): T[] {
    return Array.from({ length: this.u32() }, read);
  }

  value(): unknown {
    switch (this.all[this.skip(1)]) {
      case tags.bool:
        return this.all[this.skip(1)] === 1;
      case tags.int: {
        const exact = this.view.getBigInt64(this.skip(8), true);
        return Number.isSafeInteger(Number(exact)) ? Number(exact) : exact;
      }
      case tags.number:
        return this.view.getFloat64(this.skip(8), true);
      case tags.string:
        return this.text();
      case tags.list:
        return this.list(() => this.value());
      case tags.table:
        return Object.fromEntries(this.list(() => [this.text(), this.value()]));
      case tags.bytes:
        return this.bytes().slice();
      default:
        return null;
    }
  }
}

const wide = new DataView(new ArrayBuffer(8));
const wideBytes = new Uint8Array(wide.buffer);

function writeNumber(value: number | bigint): void {
  if (typeof value === "bigint" && BigInt.asIntN(64, value) !== value) {
    throw new RangeError(`${value} does not fit in 64 bits`);
  }
  if (typeof value === "bigint" || Number.isSafeInteger(value)) {
    native.u8(tags.int);
    wide.setBigInt64(0, BigInt(value), true);
  } else {
    native.u8(tags.number);
    wide.setFloat64(0, value, true);
  }
  native.append(wideBytes);
}

export function writeBytes(bytes: Uint8Array): void {
  native.u32(bytes.length);
  native.append(bytes);
}

export function writeValue(value: unknown, depth = 0): void {
  if (depth > maxDepth) throw new RangeError(`a result is nested more than ${maxDepth} deep, or holds itself`);
  if (value === null || value === undefined) {
    native.u8(tags.null);
  } else if (typeof value === "boolean") {
    native.u8(tags.bool);
    native.u8(Number(value));
  } else if (typeof value === "number" || typeof value === "bigint") {
    writeNumber(value);
  } else if (typeof value === "string") {
    native.u8(tags.string);
    native.text(value);
  } else if (value instanceof Uint8Array) {
    native.u8(tags.bytes);
    writeBytes(value);
  } else if (Array.isArray(value)) {
    native.u8(tags.list);
    native.u32(value.length);
    for (const entry of value) writeValue(entry, depth + 1);
  } else {
    writeTable(value, depth);
  }
}

// A Map, a Set or a Promise has no keys of its own, and would pass for an empty table.
function writeTable(value: object, depth: number): void {
  const type = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (type !== "Object") throw new TypeError(`a result must be plain data, and cannot hold a ${type}`);
  const entries = Object.entries(value).filter(([, entry]) => entry !== undefined);
  native.u8(tags.table);
  native.u32(entries.length);
  for (const [key, entry] of entries) {
    native.text(key);
    writeValue(entry, depth + 1);
  }
}

export function toSamples(bytes: Uint8Array): Float32Array {
  return new Float32Array(bytes.slice().buffer);
}
