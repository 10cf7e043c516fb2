/** @import { LoadOptions, Policy, Rules } from "./index.js" */
/** @import { Part } from "./instance.js" */
import { Filter } from "./filter.js";
import { Instance } from "./instance.js";
import { OpenStreams } from "./streams.js";
import { transformWith } from "./transform.js";
import { checkSize, decodeDecision, encodeRecord, encodeText, isBytes, refusal } from "./wire.js";

/**
 * @typedef {object} Checker What the parts of a policy share.
 * @property {() => Instance} instance Returns one with the policy loaded, and a new one after a trap.
 * @property {OpenStreams} streams
 * @property {number} maxBytes
 */

const MIB = 1 << 20;
const fileName = /^[^\n=]+\.(toml|json)$/;

/** @type {(module: WebAssembly.Module, source: string, options: LoadOptions) => Policy} */
export function createPolicy(module, source, options) {
  const {
    path = "policy",
    files,
    replyColumns = ["tool_calls"],
    maxBytes = 16 * MIB,
    maxOpenBytes = 32 * MIB,
  } = options;
  for (const [name, limit] of Object.entries({ maxBytes, maxOpenBytes })) {
    if (!Number.isSafeInteger(limit) || limit < 1) throw new RangeError(`${name} must be a whole number from 1 up`);
  }
  if (typeof source !== "string" || fileName.test(source)) {
    throw new TypeError('loadPolicy takes the text of a policy, as from await readFile("policy.toml", "utf8")');
  }
  const text = encodeText(source);
  const parameters = structuredClone({ path, files, replyColumns });
  function load() {
    const instance = new Instance(module);
    return { instance, parts: instance.call("load", parameters, text) };
  }
  let loaded = load();

  /** @type {Checker} */
  const checker = {
    instance() {
      if (loaded.instance.broken) loaded = load();
      return loaded.instance;
    },
    streams: new OpenStreams(maxOpenBytes),
    maxBytes,
  };
  /** @type {(part: Part) => Rules} */
  const rules = (part) => ({
    tests: loaded.parts[part].tests ?? [],
    holding: loaded.parts[part].holding ?? [],
    ...methods(checker, part),
  });
  return {
    ...rules("whole"),
    skipped: loaded.parts.whole.skipped ?? [],
    forInput: rules("input"),
    forReply: rules("reply"),
    forSideText: rules("sideText"),
  };
}

/** @type {(checker: Checker, part: Part) => Omit<Rules, "tests" | "holding">} */
function methods(checker, part) {
  return {
    check(record) {
      try {
        const json = bytesOf(record);
        checkSize(json.length, checker.maxBytes);
        return decodeDecision(checker.instance().call("check", { part }, json));
      } catch (error) {
        return refusal(error);
      }
    },
    mask(text) {
      const bytes = encodeText(text);
      checkSize(bytes.length, checker.maxBytes);
      return checker.instance().call("mask", { part }, bytes).text;
    },
    stream: (record = {}) => new Filter(checker, part, record),
    transform: (record = {}, options = {}) => transformWith(new Filter(checker, part, record), options),
  };
}

/** @type {(record: unknown) => Uint8Array} */
function bytesOf(record) {
  if (isBytes(record)) return record;
  return typeof record === "string" ? encodeText(record) : encodeRecord(record);
}
