// How the texts of a case are searched, marked and folded.

// Each word, or phrase in quotes, becomes a pattern. A joiner may be typed or left out.
function searchPatterns(search) {
  const literal = (character) => (/\s/.test(character) ? "\\s+" : `\\u{${character.codePointAt(0).toString(16)}}`);
  return Array.from(
    search.replace(/[\u200c\u200d]/g, "").matchAll(/"([^"]+)"|\S+/g),
    ([word, phrase]) => new RegExp(Array.from(phrase ?? word, literal).join("[\\u200c\\u200d]?"), "giu"),
  );
}

// A match may reach across the marks that the text has already.
function markFound(element, pattern) {
  const nodes = textNodes(element);
  const found = Array.from(joined(nodes).matchAll(pattern), (match) => [
    match.index,
    match.index + match[0].length,
  ]).reverse();
  let offset = 0;
  for (const node of nodes) {
    const [from, to] = [offset, offset + node.length];
    for (const [start, end] of found.filter(([start, end]) => start < to && end > from)) {
      node.splitText(Math.min(end, to) - from);
      const match = node.splitText(Math.max(start, from) - from);
      match.replaceWith(create("span", { className: "found" }, match.data));
    }
    offset = to;
  }
}

// Counts the characters, from the start or the end, that stay in view beside a mark.
function context(text, fromEnd, size) {
  const near = Array.from(
    new Intl.Segmenter().segment(fromEnd ? text.slice(-2 * size) : text.slice(0, 2 * size)),
    (s) => s.segment,
  );
  if (fromEnd) near.reverse();
  let length = 0;
  let breaks = 0;
  for (const letter of near) {
    if (letter === "\n") breaks++;
    const atWordEnd = length >= size && /\s/.test(letter);
    if (atWordEnd || length >= size + 20 || breaks > size / 60) break;
    length += letter.length;
  }
  return length;
}

// Folds what is far from any mark, behind a button that says how much it is.
function fold(element) {
  const [beside, alone, least] = [120, 400, 120];
  element.normalize();
  if (element.textContent.length < alone + least) return;
  const nodes = Array.from(element.childNodes).filter((node) => node.nodeName !== "I");
  for (const [place, node] of nodes.entries()) {
    if (node.nodeType !== Node.TEXT_NODE) continue;
    const start = nodes.length === 1 || place > 0 ? context(node.data, false, nodes.length === 1 ? alone : beside) : 0;
    const end = node.length - (place < nodes.length - 1 ? context(node.data, true, beside) : 0);
    if (end - start < least) continue;
    node.splitText(end);
    const hidden = node.splitText(start);
    const button = create(
      "button",
      { type: "button", className: "fold", dir: "ltr" },
      `… ${counted(Array.from(hidden.data).length, "more character")} …`,
    );
    button.addEventListener("click", () => button.replaceWith(hidden));
    hidden.replaceWith(button);
  }
}

// An escape such as \u200b would otherwise be torn apart in a text that is read from the right.
function isolateEscapes(element) {
  if (!/[\u0590-\u08ff]/.test(element.textContent)) return;
  for (const node of textNodes(element)) {
    const pieces = node.data.split(/((?:\\(?:u[\da-f]{4}|U[\da-f]{8}|x[\da-f]{2}))+)/);
    if (pieces.length > 1)
      node.replaceWith(...pieces.map((piece, i) => (i % 2 ? create("bdi", { dir: "ltr" }, piece) : piece)));
  }
}

for (const text of document.querySelectorAll("section:not(#cases) .text")) isolateEscapes(text);
