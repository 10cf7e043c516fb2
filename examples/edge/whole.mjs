/** @import { Guard } from "./handler.mjs" */

const MAX_LENGTH = 16 << 20;

/**
 * Returns a whole reply after masking, and throws if it may not go out. The output is each choice's
 * content for a chat completion, and the body itself for anything else.
 * @type {(chunks: ReadableStream<string> | undefined, guard: Guard) => Promise<string>}
 */
export async function filterBody(chunks, guard) {
  let body = "";
  for await (const chunk of chunks ?? []) {
    body += chunk;
    if (body.length > MAX_LENGTH) throw new Error(`the reply is over ${MAX_LENGTH} characters`);
  }
  const reply = parsed(body);
  const isChat = Array.isArray(reply?.choices) && reply.choices.length > 0 && reply.choices.every(isChatChoice);
  if (isChat) {
    for (const choice of reply.choices) filterChoice(choice, guard);
    const { id, model, choices, ...others } = reply;
    refuseMatches(textsIn(others), guard);
    return JSON.stringify(reply);
  }
  if (reply === undefined && isInPieces(body)) throw new Error("cannot read a stream that is sent as a whole reply");
  const output = masked(body, {}, guard);
  if (output !== body && /"logprobs":\s*[[{]/.test(body)) throw new Error("cannot mask the tokens of logprobs");
  refuseMatches(unescapedIn(output), guard);
  return output;
}

/**
 * @typedef {{ message: { content?: string | null }, finish_reason?: unknown, logprobs?: unknown }} Choice
 * @type {(choice: Choice | null) => boolean}
 */
const isChatChoice = (choice) => Boolean(choice?.message) && typeof (choice?.message.content ?? "") === "string";

/** @type {(choice: Choice, guard: Guard) => void} */
function filterChoice(choice, guard) {
  // These spell the text out again, token by token.
  choice.logprobs &&= null;
  const { message, finish_reason, ...besideMessage } = choice;
  const { content, ...besideContent } = message;
  refuseMatches(textsIn([besideMessage, besideContent]), guard);
  const output = masked(content ?? "", { finish_reason }, guard);
  message.content &&= output;
}

/** @type {(output: string, reply: object, guard: Guard) => string} */
function masked(output, reply, { policy, columns, enforce }) {
  const decision = policy.check({ ...columns, ...reply, output });
  enforce(decision);
  return typeof decision.output === "string" ? decision.output : output;
}

/** @type {(texts: string[], guard: Guard) => void} */
function refuseMatches(texts, { policy, columns, enforce }) {
  for (const output of texts) {
    const decision = policy.forSideText.check({ ...columns, output });
    if (decision.output !== output) enforce({ ...decision, allow: false });
  }
}

/** @type {(value: unknown) => string[]} */
function textsIn(value) {
  if (typeof value === "string") return [value, ...unescapedIn(value)];
  return typeof value === "object" && value ? Object.values(value).flatMap(textsIn) : [];
}

/**
 * Returns the strings of a JSON text in which an escape could hide a match.
 * @type {(text: string) => string[]}
 */
function unescapedIn(text) {
  // The closing quote is optional so that a string without one is read once.
  const literals = text.match(/"[^"\\]*(?:\\.[^"\\]*)*"?/g) ?? [];
  return literals.filter((literal) => literal.includes("\\")).flatMap((literal) => textsIn(parsed(literal)));
}

/**
 * Tells events or JSON Lines, whose pieces would each pass with a part of a match.
 * @type {(body: string) => boolean}
 */
function isInPieces(body) {
  const [first] = body.trimStart().split("\n", 1);
  return /^data: ?\{/m.test(body) || /^(data|event):/.test(first) || (first.startsWith("{") && parsed(first));
}

/** @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
