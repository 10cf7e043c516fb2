import { loadPolicy } from "@jostle/jostle";

import { cases as handlerCases } from "./handler.js";
import { cases as packageCases } from "./package.js";
import { STREAMING } from "./support.js";

// workerd allows less outside a request, where a policy is best loaded.
const policy = await loadPolicy(STREAMING);

export default {
  /** @type {(request: Request) => Promise<Response>} */
  async fetch(request) {
    const name = new URL(request.url).searchParams.get("case");
    if (!name) return Response.json(policy.check(await request.text()));
    try {
      await { ...packageCases, ...handlerCases }[name](await request.json());
      return new Response("passed");
    } catch (error) {
      return new Response(Object(error).stack, { status: 500 });
    }
  },
};
