const MAX_EVENT_LENGTH = 1 << 20;

/** Cuts text into server-sent events, and keeps only their data. */
export class EventReader {
  #line = "";
  #data = "";
  #afterReturn = false;

  /** @type {(chunk: string) => Generator<string>} */
  *read(chunk) {
    const [rest, ...lines] = (this.#afterReturn ? chunk.replace(/^\n/, "") : chunk).split(/\r\n|\r|\n/);
    if (chunk) this.#afterReturn = chunk.endsWith("\r");
    this.#line += rest;
    for (const next of lines) {
      if (this.#line.startsWith("data:")) this.#data += `${this.#line.replace(/^data: ?/, "")}\n`;
      if (this.#line === "" && this.#data) {
        yield this.#data.slice(0, -1);
        this.#data = "";
      }
      this.#line = next;
    }
    if (this.#line.length + this.#data.length > MAX_EVENT_LENGTH) {
      throw new Error(`an event is over ${MAX_EVENT_LENGTH} characters`);
    }
  }
}
