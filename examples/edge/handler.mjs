/** @import { Columns, Decision, Policy } from "@jostle/jostle" */
import { BlockedError, loadPolicy } from "@jostle/jostle";

import { filterEvents } from "./streamed.mjs";
import { filterBody } from "./whole.mjs";

/**
 * @typedef {object} Guard What one response is checked with.
 * @property {Policy} policy
 * @property {Columns} columns
 * @property {(decision: Decision) => void} enforce Logs the violations, and throws if they block.
 * @property {(entry: unknown) => void} log
 */

/**
 * Returns a fetch handler that passes each request to `origin`, and masks or withholds a response
 * that breaks the policy. A response that it cannot read is withheld too.
 * @param {object} options
 * @param {string} options.source The text of the policy.
 * @param {(request: Request) => Response | Promise<Response>} options.origin
 * @param {(request: Request) => Columns} [options.columns] Gives the record's columns beside `output`.
 * @param {(entry: unknown) => void} [options.log] Gets each violation and each error.
 * @param {WebAssembly.Module} [options.module] A build of the checker, in place of the package's.
 */
export function createHandler({ module, source, origin, columns = () => ({}), log = console.warn }) {
  /** @type {Policy | undefined} */
  let policy;

  /** @type {Guard["enforce"]} */
  function enforce(decision) {
    for (const violation of decision.violations) {
      const [first] = violation.spans;
      log(first ? { ...violation, span: { column: first.column, ...first.codePoints } } : violation);
    }
    if (decision.error) throw new Error(decision.error);
    if (!decision.allow) throw new BlockedError(decision);
  }

  return {
    /** @type {(request: Request) => Promise<Response>} */
    async fetch(request) {
      const response = await origin(request);
      try {
        policy ??= await loadPolicy(source, { module });
        return await filterResponse(response, { policy, columns: columns(request), enforce, log });
      } catch (error) {
        if (!(error instanceof BlockedError)) log(error);
        response.body?.cancel().catch(() => {});
        return new Response("The answer was withheld.", { status: 502 });
      }
    },
  };
}

/** @type {(response: Response, guard: Guard) => Promise<Response>} */
async function filterResponse({ body, status, statusText, headers: sent }, guard) {
  const type = sent.get("content-type")?.toLowerCase() ?? "text/plain";
  const isText = /^(text\/|application\/([\w.-]+\+)?json\s*(;|$))/.test(type);
  const charset = /charset="?([\w-]+)/.exec(type)?.[1] ?? "utf-8";
  if (!isText || !["utf-8", "utf8", "us-ascii"].includes(charset))
    throw new Error(`cannot read a reply of type ${type}`);

  // fetch has unpacked the body, and masking changes its length.
  const headers = new Headers(sent);
  headers.delete("content-encoding");
  headers.delete("content-length");
  const text = body?.pipeThrough(new TextDecoderStream("utf-8", { fatal: true }));
  if (text && type.startsWith("text/event-stream")) {
    const events = text.pipeThrough(filterEvents(guard)).pipeThrough(new TextEncoderStream());
    return new Response(events, { status, statusText, headers });
  }
  const filtered = await filterBody(text, guard);
  return new Response(body && filtered, { status, statusText, headers });
}
