import type { Check, Declared, Model, Perturbation, Plugin, Service } from "../../../../sdk/ts/index.ts";
import { checkKeys } from "./params.ts";

function declare(owner: string, params: Declared = {}): object[] {
  return Object.entries(params).map(([name, param]) => {
    checkKeys(`"${name}" of ${owner}`, param, "kind doc default required choices");
    return { name, ...param };
  });
}

function checkItem(what: string, item: object, functions: string, others: string): void {
  checkKeys(what, item, `${functions} doc example ${others}`);
  const missing = functions.split(" ").find((name) => typeof Reflect.get(item, name) !== "function");
  if (missing) throw new TypeError(`${what} needs the function ${missing}`);
}

function common(name: string, item: Perturbation | Model | Service): object {
  const { doc, example, exampleParams } = item;
  return { name, doc, example, example_params: exampleParams, params: declare(name, item.params) };
}

function describePerturbation([name, item]: [string, Perturbation]): object {
  checkItem(`perturbation ${name}`, item, "propose", "params exampleParams audio changesMeaning defaultProb");
  const { audio, changesMeaning, defaultProb } = item;
  return { ...common(name, item), audio, changes_meaning: changesMeaning, default_prob: defaultProb };
}

function describeCheck([name, item]: [string, Check]): object {
  checkItem(`check ${name}`, item, "call", "args result");
  // An argument that is left out would be undefined, with which every comparison is false.
  const declared = item.args?.length ?? 0;
  if (item.call.length > declared) {
    throw new TypeError(`check ${name} has ${declared} in args, but its call takes ${item.call.length}`);
  }
  return { name, doc: item.doc, example: item.example, args: item.args, result: item.result };
}

function describeModel([name, item]: [string, Model | Service]): object {
  const keys = "params exampleParams sampleRate columns";
  if ("request" in item) {
    checkItem(`model ${name}`, item, "request answer", `${keys} hosts secrets`);
    return { ...common(name, item), http: true, hosts: item.hosts, secrets: item.secrets };
  }
  checkItem(`model ${name}`, item, "predict", keys);
  return common(name, item);
}

export function manifest(plugin: Plugin): string {
  checkKeys("the main file's default export", plugin, "version perturbations checks models config configure");
  return JSON.stringify({
    version: plugin.version,
    perturbations: Object.entries(plugin.perturbations ?? {}).map(describePerturbation),
    checks: Object.entries(plugin.checks ?? {}).map(describeCheck),
    models: Object.entries(plugin.models ?? {}).map(describeModel),
    config: declare("config", plugin.config),
  });
}
