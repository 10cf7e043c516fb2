// After a match, `test` on a regex with the g or y flag starts its next search where that match ended.
// Kept from one row to the next, this would let every other text through a check.

const moved = new Set<RegExp>();

export function watchRegexes(): void {
  const { test } = RegExp.prototype;
  RegExp.prototype.test = function (this: RegExp, text: string): boolean {
    const found = test.call(this, text);
    if (found && this.lastIndex !== 0) moved.add(this);
    return found;
  };
}

export function rewindRegexes(): void {
  if (moved.size === 0) return;
  for (const regex of moved) regex.lastIndex = 0;
  moved.clear();
}
