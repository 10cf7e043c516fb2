// Runs the author's bundle, and answers the host for it. Each method but describe and fail gets the
// item and the use of a batch, and returns the function that answers a row.

import type { Check, Model, Plugin, Service, Setup } from "../../../../sdk/ts/index.ts";
import { explain, isBug, statusOf } from "./errors.ts";
import { addGlobals } from "./globals.ts";
import { manifest } from "./manifest.ts";
import { type ModelRow, toRequest, withByteOffsets } from "./model.ts";
import { native } from "./native.ts";
import { checkKeys, declaredOnly, mustReturnNothing } from "./params.ts";
import { type Perturber, perturber } from "./perturb.ts";
import { rewindRegexes, watchRegexes } from "./regexes.ts";
import { Reader, writeValue } from "./values.ts";

/** The builder defines this as a script whose value is the exports of the author's main file. */
declare const BUNDLE: string;

type Table = Record<string, unknown>;
type RowAnswerer = (row: Uint8Array) => void;

// QuickJS gives the place of a regex that it cannot compile only when a script, and not C, asks it to parse.
function withPlaceInBundle(error: unknown): unknown {
  if (!(error instanceof SyntaxError)) return error;
  try {
    (native.evaluate("(code) => eval(code)") as (code: string) => void)(`() => {${BUNDLE}\n}`);
  } catch (placed) {
    error.stack = (placed as Error).stack?.replace("<input>", "<bundle>");
  }
  return error;
}

function load(): [Plugin, string] {
  try {
    const plugin = (native.evaluate(BUNDLE) as { default?: Plugin } | undefined)?.default;
    if (plugin === undefined) throw new TypeError("the main file needs `export default plugin({ ... })`");
    return [plugin, manifest(plugin)];
  } catch (error) {
    throw explain(withPlaceInBundle(error));
  }
}

addGlobals();
watchRegexes();
const [plugin, description] = load();
const perturbations = Object.values(plugin.perturbations ?? {});
const checks: Check[] = Object.values(plugin.checks ?? {});
const models = Object.values(plugin.models ?? {});
const perturbers = new Map<number, Perturber>();
const setups = new Map<number, Setup>();

function eachValue<Row>(answer: (row: Row) => unknown): RowAnswerer {
  return (row) => {
    rewindRegexes();
    writeValue(answer(new Reader(row).value() as Row));
  };
}

function open(
  item: number,
  use: number,
  row: { kind: string; params: Table; task: string; inputs?: string[] },
): unknown {
  if (row.kind === "perturbation") {
    perturbers.set(use, perturber(perturbations[item], declaredOnly(perturbations[item].params, row.params)));
    return null;
  }
  const model = models[item];
  setups.set(use, { params: declaredOnly(model.params, row.params), task: row.task, inputs: row.inputs ?? [] });
  return { sample_rate: model.sampleRate, columns: model.columns };
}

native.serve({
  describe: (): void => native.raw(description),
  fail(error: unknown): void {
    const message = explain(error);
    // What is thrown here traps, which `jostle plugin test` counts against the plugin.
    if (isBug(error)) throw message;
    native.restart(statusOf(error));
    native.raw(message);
  },
  init: (): RowAnswerer =>
    eachValue(({ config, file }: { config: Table; file?: Uint8Array }) => {
      const result = plugin.configure?.(declaredOnly(plugin.config, config), file ?? new Uint8Array());
      mustReturnNothing("configure", result);
    }),
  open: (item: number, use: number): RowAnswerer =>
    eachValue((row: Parameters<typeof open>[2]) => open(item, use, row)),
  perturb: (_: number, use: number): Perturber | undefined => perturbers.get(use),
  check: (item: number): RowAnswerer => eachValue((args: unknown[] | null) => checks[item].call(...(args ?? []))),
  predict: (item: number, use: number): RowAnswerer =>
    eachValue((row: ModelRow) => {
      const request = toRequest(row);
      return withByteOffsets((models[item] as Model).predict(request, setups.get(use) as Setup), request.text);
    }),
  request: (item: number, use: number): RowAnswerer =>
    eachValue((row: ModelRow) => {
      const request = (models[item] as Service).request(toRequest(row), setups.get(use) as Setup);
      checkKeys("a request", request, "url method headers body json");
      return request;
    }),
  answer: (item: number, use: number): RowAnswerer =>
    eachValue((row: ModelRow) => {
      const request = toRequest(row);
      const answer = (models[item] as Service).answer(row.reply, request, setups.get(use) as Setup);
      return withByteOffsets(answer, request.text);
    }),
});
