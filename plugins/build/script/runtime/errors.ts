/** For a line of the bundle, the column where each stretch starts and its place in the author's files, if any. */
type Places = Record<string, [column: number, place: string][] | undefined>;

/** The builder defines this as the JSON of Places. Most instances never need it parsed. */
declare const PLACES: string;
let places: Places | undefined;

function authorsPlace(stack: string): string | undefined {
  places ??= JSON.parse(PLACES) as Places;
  for (const [, line, column] of stack.matchAll(/<bundle>:(\d+)(?::(\d+))?/g)) {
    const stretches = places[line] ?? [];
    const stretch = stretches.findLast(([start]) => start <= Number(column)) ?? stretches[0];
    if (stretch?.[1]) return stretch[1];
  }
  return undefined;
}

/** The host cuts a longer message, which would lose its place. */
const maxMessage = 400;

/** Words an error with the innermost line of the author's own files that led to it. */
export function explain(error: unknown): string {
  if (!(error instanceof Error)) return `${String(error)} was thrown; throw an Error to see its line`;
  const message = error.name === "Error" ? error.message : `${error.name}: ${error.message}`;
  const place = authorsPlace(error.stack ?? "");
  const short = message.length > maxMessage ? `${message.slice(0, maxMessage)}…` : message;
  return (place ? `${short} (${place})` : short).toWellFormed();
}

/** Tells the errors that mean a fault in the code, as a panic does in Go, from those that a plugin gives on purpose. */
export function isBug(error: unknown): boolean {
  return error instanceof TypeError || error instanceof ReferenceError || error instanceof RangeError;
}

const broken = 1;
const failureKinds: unknown[] = ["refused", "transient", "fatal", "misconfigured"];

export function statusOf(error: unknown): number {
  return error instanceof Error ? broken + 1 + failureKinds.indexOf(Reflect.get(error, "failureKind")) : broken;
}
