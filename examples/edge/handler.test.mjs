// edge_test.go builds the checker, and names the module, the records and the native replies in the environment.
// These are the tests of policy.mjs. Those of handler.mjs need the npm package, and are in sdk/js/test.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { loadPolicy } from "./policy.mjs";

const module = await WebAssembly.compile(await readFile(process.env.CHECKER));
const source = await readFile(new URL("../policy/jostle.toml", import.meta.url), "utf8");
const rule = (regex) => `[[test]]\noperator = "matches"\nvalue = '${regex}'`;

test("a warning has its span in code points", async () => {
  const { blocking, violations } = (await loadPolicy(module, source)).check({ output: "Café? Definitely.", channel: "chat" });
  assert.equal(blocking, false);
  assert.deepEqual(violations.map((v) => [v.test, v.severity, v.span]), [["no promises", "warning", { column: "output", start: 6, end: 16 }]]);
});

test("a policy that does not compile is refused", async () => {
  await assert.rejects(loadPolicy(module, rule("(?<!a)b")), /policy:3: .*lookaround, which needs backtracking/);
});

test("nested repeats fail without hanging", async () => {
  const policy = await loadPolicy(module, rule("^(a|aa|a?a)+$"));
  assert.equal(policy.check({ output: "a".repeat(10_000) + "!" }).violations[0].verdict, "fail");
});

test("every record gets the reply of the native build", async () => {
  const lines = async (path) => (await readFile(path, "utf8")).trim().split("\n").map((line) => JSON.parse(line));
  const policy = await loadPolicy(module, await readFile(process.env.POLICY, "utf8"));
  const native = (await lines(process.env.REPLIES)).map((reply) => ({ violations: [], ...reply }));
  assert.deepEqual((await lines(process.env.RECORDS)).map(policy.check), native);
});
