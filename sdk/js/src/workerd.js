/** @import * as api from "./index.js" */
// @ts-expect-error workerd compiles WebAssembly only on import, and gives it as a WebAssembly.Module.
import packaged from "../checker.wasm";
import { createPolicy } from "./policy.js";

export { BlockedError } from "./transform.js";

/** @type {typeof api.loadPolicy} */
export async function loadPolicy(source, options = {}) {
  return createPolicy(options.module ?? packaged, source, options);
}
