/** @import * as api from "./index.js" */
import { readFile } from "node:fs/promises";

import { createPolicy } from "./policy.js";

export { BlockedError } from "./transform.js";

/** @type {WebAssembly.Module | undefined} */
let packaged;

/** @returns {Promise<WebAssembly.Module>} */
async function packagedModule() {
  packaged ??= await WebAssembly.compile(await readFile(new URL("../checker.wasm", import.meta.url)));
  return packaged;
}

/** @type {typeof api.loadPolicy} */
export async function loadPolicy(source, options = {}) {
  return createPolicy(options.module ?? (await packagedModule()), source, options);
}
