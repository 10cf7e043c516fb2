import type { Declared, Params } from "../../../../sdk/ts/index.ts";
import { native } from "./native.ts";

/** The language itself looks for these on any object. */
const probed = new Set(["toJSON", "then"]);

/** Gives the values that the host has checked, in an object that throws when any other name is read. */
export function declaredOnly(declared: Declared = {}, values: Record<string, unknown> | null = {}): Params<Declared> {
  const names = Object.keys(declared);
  // As a prototype, the proxy costs nothing when a declared name is read.
  const refuser = new Proxy(
    {},
    {
      get(plain: object, name: string | symbol): unknown {
        if (typeof name === "symbol" || name in plain || probed.has(name)) return Reflect.get(plain, name);
        throw new ReferenceError(`"${name}" is read but not declared; declared: ${names.join(", ") || "none"}`);
      },
    },
  );
  const entries = names.map((name) => {
    const value = (values && Object.hasOwn(values, name) ? values[name] : undefined) ?? undefined;
    return [name, declared[name].kind === "file" && typeof value === "string" ? native.encode(value) : value];
  });
  return Object.freeze(Object.setPrototypeOf(Object.fromEntries(entries), refuser));
}

/** Refuses a key that jostle would not read, since plain JavaScript has no types to catch a misspelt one. */
export function checkKeys(what: string, value: unknown, known: string): void {
  if (typeof value !== "object" || value === null || value instanceof Promise) {
    throw new TypeError(`${what} must be an object, not ${value instanceof Promise ? "a promise" : String(value)}`);
  }
  const keys = known.split(" ");
  const unknown = Object.keys(value).find((key) => !keys.includes(key));
  if (unknown !== undefined) {
    throw new TypeError(`${what} has the unknown key "${unknown}"; it takes ${keys.join(", ")}`);
  }
}

export function mustReturnNothing(what: string, result: unknown): void {
  if (result instanceof Promise) throw new TypeError(`${what} must not be async`);
  if (result !== undefined) throw new TypeError(`${what} must return nothing`);
}
