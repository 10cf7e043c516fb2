/** A record's columns, such as `output` and `input`. Each value must be one that JSON can hold. */
export type Columns = object;

/** The part of a column, before masking, that a rule matched. */
export interface Span {
  column: string;
  /** In UTF-16 units: `text.slice(start, end)` is the match. */
  start: number;
  end: number;
  /** The same part as `jostle check` and the reports count it. */
  codePoints: { start: number; end: number };
}

/** A test that a record did not pass. */
export interface Violation {
  test: string;
  /** `error` if the check broke. */
  verdict: "fail" | "error";
  severity: "error" | "warning";
  /** The action that was taken. */
  action: "block" | "mask" | "log";
  message: string;
  spans: Span[];
}

/** What is to become of a record. */
export interface Decision {
  allow: boolean;
  /** The output after masking. It is absent if the record is blocked. */
  output?: unknown;
  /** The input after masking, if a mask changed it. */
  input?: string;
  /** Why the record could not be checked. It is then not allowed. */
  error?: string;
  violations: Violation[];
}

/** Text or UTF-8. APIs give null or undefined for a delta without text, which adds nothing. */
export type Chunk = string | Uint8Array | null | undefined;

/** Filters an output that arrives in chunks. No method throws: what goes wrong blocks the reply. */
export interface StreamFilter {
  /**
   * Takes text or UTF-8, cut anywhere, and returns the text that may go out now. If `ok` is false the
   * reply is blocked: send that text, and call `end` to learn why.
   */
  push(chunk: Chunk): { text: string; ok: boolean };
  /**
   * Decides on the whole record, with the columns that came with the reply, and returns the rest of
   * the text. Do not call it for a reply that was cut short: what is held may be half of a match.
   */
  end(reply?: Columns): { text: string; decision: Decision };
  /** Frees a filter that will not be ended. It does nothing after `end`. */
  close(): void;
}

export interface TransformOptions {
  /** Gives the columns that came with the reply, once it has ended. */
  reply?: () => Columns;
  /** Gets the decision, before the stream closes or fails. */
  onDecision?: (decision: Decision) => void;
}

/** Rules to apply: a policy, or a part of one. */
export interface Rules {
  /** The tests that are applied. */
  readonly tests: readonly string[];
  /** The tests that make a stream hold the whole reply. */
  readonly holding: readonly string[];
  /** Decides on a record, or on its JSON. It never throws: what goes wrong blocks the record. */
  check(record: Columns | string | Uint8Array): Decision;
  /** Hides what the policy's `has_pii` and `has_secret` look for. It throws if it cannot. */
  mask(text: string): string;
  /** Starts on an output. The record has the columns that are known before the reply. */
  stream(record?: Columns): StreamFilter;
  /** The same filter as a stream, which fails with a `BlockedError` if the reply is blocked. */
  transform(record?: Columns, options?: TransformOptions): TransformStream<Chunk, string>;
}

export interface Policy extends Rules {
  /** The tests that cannot apply to one record. */
  readonly skipped: readonly { test: string; reason: string }[];
  /** The rules that read nothing of the reply, to apply before a model is asked. */
  readonly forInput: Rules;
  /** The rules that `forInput` leaves out. */
  readonly forReply: Rules;
  /** Just the matches that are forbidden in the output, for reasoning or a tool's arguments. */
  readonly forSideText: Rules;
}

export interface LoadOptions {
  /** The policy's path, for messages and to find `files` from. The default is `policy`. */
  path?: string;
  /** The texts of the files that the policy names, such as JSON Schemas, by path. */
  files?: Readonly<Record<string, string>>;
  /** Columns of your own that are known only when a reply has ended. The default is `["tool_calls"]`. */
  replyColumns?: readonly string[];
  /** The most bytes of one record, or of one stream. The default is 16 MiB. */
  maxBytes?: number;
  /** The most bytes of all open streams. Past it, the longest idle are blocked and freed. The default is 32 MiB. */
  maxOpenBytes?: number;
  /** A `WebAssembly.Module` of the checker, in place of the package's own. */
  module?: object;
}

/** Compiles a policy in TOML or JSON and runs its examples. It rejects with every mistake and its line. */
export function loadPolicy(source: string, options?: LoadOptions): Promise<Policy>;

export class BlockedError extends Error {
  constructor(decision: Decision);
  readonly decision: Decision;
}
