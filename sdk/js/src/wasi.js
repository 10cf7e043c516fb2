const OK = 0;
const BAD_FILE = 8;

/**
 * Gives the module the clock and the random bytes that Go's runtime needs, and no files, environment
 * or network.
 * @param {WebAssembly.Module} module
 * @param {() => ArrayBuffer} memory
 * @returns {WebAssembly.Imports}
 */
export function wasiImports(module, memory) {
  /** @type {(...addresses: number[]) => number} */
  const zero = (...addresses) => {
    for (const address of addresses) new DataView(memory()).setUint32(address >>> 0, 0, true);
    return OK;
  };
  /** @type {Record<string, (...args: number[]) => number>} */
  const calls = {
    args_sizes_get: zero,
    environ_sizes_get: zero,
    args_get: () => OK,
    environ_get: () => OK,
    sched_yield: () => OK,
    poll_oneoff: (_subscriptions, _events, _count, ready) => zero(ready),
    clock_time_get(_clock, _precision, result) {
      // workerd's clock reads zero outside a request, which Go's runtime takes for a broken one.
      new DataView(memory()).setBigUint64(result >>> 0, BigInt(Date.now() || 1) * 1_000_000n, true);
      return OK;
    },
    random_get(start, size) {
      // These only seed hash tables, and workerd refuses crypto outside a request.
      const bytes = new Uint8Array(memory(), start >>> 0, size);
      bytes.set(bytes.map(() => Math.random() * 256));
      return OK;
    },
    proc_exit(code) {
      throw new Error(`it exited with code ${code}`);
    },
  };
  const imported = WebAssembly.Module.imports(module).map(({ name }) => [name, calls[name] ?? (() => BAD_FILE)]);
  return { wasi_snapshot_preview1: Object.fromEntries(imported) };
}
