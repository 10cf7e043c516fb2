// npm_test.go runs this in a folder where the package is installed.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { cases as handlerCases } from "./handler.js";
import { cases as packageCases } from "./package.js";

const NAME = "@jostle/jostle";

/** @type {(path: string) => string[]} */
const lines = (path) => readFileSync(path, "utf8").split("\n").slice(0, -1);

const cases = Object.entries({ ...packageCases, ...handlerCases });
const fixture = {
  source: readFileSync("policy.toml", "utf8"),
  records: lines("records.jsonl"),
  decisions: lines("decisions.jsonl").map((line) => JSON.parse(line)),
};

/** workerd resolves a package's name as a path beside its importer, so this does a bundler's job. */
function workerdConfig() {
  const installed = join("node_modules", NAME);
  const entry = JSON.parse(readFileSync(join(installed, "package.json"), "utf8")).exports["."].workerd;
  const importers = ["sdk/js/test", "examples/edge"];
  const scripts = [...importers, join(installed, "src")]
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((path) => /\.m?js$/.test(path));
  const modules = [
    `(name = "main", esModule = "export { default } from './sdk/js/test/worker.js'")`,
    `(name = "${installed}/checker.wasm", wasm = embed "${installed}/checker.wasm")`,
    ...scripts.map((path) => `(name = "${path}", esModule = embed "${path}")`),
    ...importers.map(
      (folder) => `(name = "${folder}/${NAME}", esModule = "export * from '/${join(installed, entry)}'")`,
    ),
  ];
  return `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [
    (name = "main", worker = (modules = [${modules}], compatibilityDate = "2025-09-01", compatibilityFlags = ["nodejs_compat"])),
    (name = "internet", network = (allow = [])),
  ],
  sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
);`;
}

test("Node", async (t) => {
  for (const [name, run] of cases) await t.test(name, () => run(fixture));
});

test("workerd", { timeout: 120_000 }, async (t) => {
  writeFileSync("workerd.capnp", workerdConfig());
  const server = spawn("workerd", ["serve", "workerd.capnp", "--control-fd=1"], {
    stdio: ["ignore", "pipe", "inherit"],
    detached: true,
  });
  // The package's command may be a script that starts the real one, so its whole group is ended.
  t.after(() => server.pid && process.kill(-server.pid, "SIGKILL"));
  const exited = once(server, "exit").then(() => assert.fail("workerd has exited"));
  const [listening] = await Promise.race([once(server.stdout, "data"), exited]);
  /** @type {(name: string, body: object) => Promise<Response>} */
  const post = (name, body) =>
    fetch(`http://127.0.0.1:${JSON.parse(listening).port}/?case=${encodeURIComponent(name)}`, {
      method: "POST",
      body: JSON.stringify(body),
    });

  assert.equal((await (await post("", { output: "A café" })).json()).output, "A ****");
  for (const [name] of cases) {
    await t.test(name, async () => assert.equal(await (await post(name, fixture)).text(), "passed"));
  }
});
