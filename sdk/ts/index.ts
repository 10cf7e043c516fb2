// The kit for plugins in TypeScript and JavaScript. A plugin's main file has `export default plugin({ ... })`.
// Every index is an ordinary JavaScript index into a string. Nothing may be async.

/** What a value of each kind arrives as. */
export interface Kinds {
  bool: boolean;
  int: number;
  number: number;
  string: string;
  strings: string[];
  table: Record<string, unknown>;
  /** The content of the file that the suite names. */
  file: Uint8Array;
  /** Lists of names, by entity label. */
  names: Record<string, string[]>;
  any: unknown;
}

/** Declares a parameter or a config key. */
export type Param = {
  [K in keyof Kinds]: {
    kind: K;
    doc?: string;
    default?: K extends "strings" ? readonly string[] : K extends "file" ? string : Kinds[K];
    required?: boolean;
    choices?: readonly string[];
  };
}[keyof Kinds];

export type Declared = Record<string, Param>;
type None = Record<never, Param>;
type AlwaysSet = { required: true } | { default: unknown };

/** The values of declared parameters. Reading any other name throws. */
export type Params<P extends Declared> = {
  readonly [Name in keyof P]: Kinds[P[Name]["kind"]] | (P[Name] extends AlwaysSet ? never : undefined);
};

export interface Entity {
  label: string;
  start: number;
  end: number;
}

/** A mono recording, with samples from -1 to 1. */
export interface Audio {
  rate: number;
  samples: Float32Array;
}

/** What a perturbation is given. Its draws, and those of Math.random, follow the row's seed. */
export interface Input {
  readonly text: string;
  readonly entities: readonly Entity[];
  /** Set for a perturbation of recordings. */
  readonly audio?: Audio;
  /** Draws a whole number from 0 up to but not including n. */
  below(n: number): number;
  /** Draws one of the options. */
  pick<T>(options: readonly T[]): T;
}

export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Collects every place that could change. jostle picks among them. */
export interface Proposal {
  /** Proposes a site of one edit. */
  replace(start: number, end: number, text: string): void;
  /**
   * Proposes a site for each match, with or without the g flag. The function gets the match and its groups, of which
   * one that took no part is undefined. It leaves a match alone by returning it, or undefined.
   */
  replaceEach(pattern: RegExp, replacement: (found: string, ...groups: string[]) => string | undefined): void;
  /** Proposes edits that stand or fall together. They must be in order, and must not overlap. */
  site(...edits: Edit[]): void;
  /** Proposes a whole new text, as one site. */
  rewrite(text: string): void;
  /** Proposes the changed recording. */
  audio(audio: Audio): void;
  /** Sets the number that prob is a share of, in place of the number of sites. */
  population(count: number): void;
}

interface Item {
  /** One sentence for listings. */
  doc?: string;
  /** An input, an expression or the lines of a [model] table. */
  example?: string;
}

interface WithParams<P extends Declared> extends Item {
  params?: P;
  /** The parameters that the example, and `jostle plugin test`, need. */
  exampleParams?: Record<string, unknown>;
}

export interface Perturbation<P extends Declared = Declared> extends WithParams<P> {
  /** It changes recordings and not text. */
  audio?: boolean;
  /** A right model may answer differently afterwards. */
  changesMeaning?: boolean;
  /** The share of sites that change where a test gives no prob. */
  defaultProb?: number;
  propose(input: Input, out: Proposal, params: Params<P>): void;
}

export type ValueKind = Exclude<keyof Kinds, "file" | "names">;

export interface Check<A extends readonly ValueKind[] = readonly ValueKind[], R extends ValueKind = ValueKind>
  extends Item {
  args: A;
  result: R;
  /** Throwing makes the case an error, never a pass. */
  call(...args: { -readonly [I in keyof A]: Kinds[A[I]] }): Kinds[R];
}

export interface Setup<P extends Declared = Declared> {
  params: Params<P>;
  task: string;
  /** The names of the input columns. */
  inputs: string[];
}

export interface Request {
  /** The first of the inputs. */
  text: string;
  inputs: string[];
  audio?: Audio;
  /** The columns that the model asks for. */
  row: Record<string, unknown>;
}

export interface Answer {
  /** The text, label, number, transcript or intent. */
  output: string | number;
  scores?: Record<string, number>;
  /** Spans of the first input. */
  entities?: Entity[];
  slots?: Record<string, unknown>;
  alternatives?: Answer[];
  meta?: Record<string, unknown>;
}

interface AnyModel<P extends Declared> extends WithParams<P> {
  /** The rate that recordings should arrive in. */
  sampleRate?: number;
  /** The columns of the data that should arrive in `row`. */
  columns?: readonly string[];
}

/** A model that runs inside the sandbox. */
export interface Model<P extends Declared = Declared> extends AnyModel<P> {
  predict(request: Request, setup: Setup<P>): Answer;
}

export interface HTTPRequest {
  url: string;
  method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  json?: unknown;
}

export interface HTTPReply {
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string>;
  body: Uint8Array;
  /** The parsed body, or null. */
  json: unknown;
}

/** A model behind an HTTP API. jostle sends the request, if the suite grants its host. */
export interface Service<P extends Declared = Declared> extends AnyModel<P> {
  /** What `jostle plugin inspect` tells the user to grant. */
  hosts?: readonly string[];
  secrets?: Record<string, string>;
  request(request: Request, setup: Setup<P>): HTTPRequest;
  answer(reply: HTTPReply, request: Request, setup: Setup<P>): Answer;
}

/** Each key of perturbations, checks and models is an item's name. */
export interface Plugin<C extends Declared = Declared> {
  version?: string;
  perturbations?: Record<string, Perturbation>;
  checks?: Record<string, Check>;
  models?: Record<string, Model | Service>;
  /** The keys of the suite's config table. */
  config?: C;
  /** Runs before any row, with the config and the bytes of config_file. */
  configure?(config: Params<C>, file: Uint8Array): void;
}

export type FailureKind = "refused" | "transient" | "fatal" | "misconfigured";

/** Thrown by a model to refuse one request, have it asked again, or stop the run. */
export class Failure extends Error {
  readonly failureKind: FailureKind;

  constructor(kind: FailureKind, message: string) {
    super(message);
    this.failureKind = kind;
  }
}

// These only give their argument its types.

export function plugin<const C extends Declared = None>(definition: Plugin<C>): Plugin {
  return definition as Plugin;
}

export function perturbation<const P extends Declared = None>(definition: Perturbation<P>): Perturbation {
  return definition as Perturbation;
}

export function check<const A extends readonly ValueKind[], R extends ValueKind>(definition: Check<A, R>): Check {
  return definition as unknown as Check;
}

export function model<const P extends Declared = None>(definition: Model<P>): Model {
  return definition as Model;
}

export function service<const P extends Declared = None>(definition: Service<P>): Service {
  return definition as Service;
}
