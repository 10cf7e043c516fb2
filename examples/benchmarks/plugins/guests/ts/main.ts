// The twins of the transforms in ../../script.go.

import { perturbation, plugin } from "../../../../../sdk/ts/index.ts";

const synonyms = new Map([
  ["man", "guy"],
  ["woman", "lady"],
  ["small", "little"],
  ["large", "big"],
  ["said", "stated"],
  ["the", "that"],
]);
const known = new RegExp(`\\b(?:${[...synonyms.keys()].join("|")})\\b`, "gi");

const someWords = perturbation({
  propose: (_, out) => out.replaceEach(known, (word) => synonyms.get(word.toLowerCase())),
});

const everyWord = perturbation({
  propose: (_, out) => out.replaceEach(/\w+/g, (word) => `${word}!`),
});

export default plugin({ perturbations: { some_words: someWords, every_word: everyWord } });
