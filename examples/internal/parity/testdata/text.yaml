description: Assertions on text, each passing and failing
prompts: ['Say: {{say}}']
providers:
  - id: openai:chat:parrot
    config: {inputCost: 0.001, outputCost: 0.002}
assertionTemplates:
  polite: {type: icontains, value: please}
tests:
  - {vars: {say: [Paris, paris, 'Paris ']}, assert: [{type: equals, value: Paris}]}
  - {vars: {say: ['5', '5.0', '05']}, assert: [{type: equals, value: 5}]}
  - {vars: {say: [Paris, Rome]}, assert: [{type: not-equals, value: Paris}]}
  - {vars: {say: ['a {b} "c" \d', 'a b c']}, assert: [{type: contains, value: '{b} "c" \d'}]}
  - {vars: {say: [room 42, room 24]}, assert: [{type: contains, value: 42}]}
  - {vars: {say: [sorry, fine]}, assert: [{type: not-contains, value: sorry}]}
  - {vars: {say: [ÉCOLE, ecole]}, assert: [{type: icontains, value: école}]}
  - {vars: {say: [STRASSE, STRAßE]}, assert: [{type: not-icontains, value: straße}]}
  - {vars: {say: [a cat, a Dog]}, assert: [{type: contains-any, value: [cat, dog]}]}
  - {vars: {say: [cat and dog, a cat]}, assert: [{type: contains-all, value: [cat, dog]}]}
  - {vars: {say: ['x, y', x]}, assert: [{type: contains-any, value: '"x, y", z'}]}
  - {vars: {say: [a Dog, a bird]}, assert: [{type: icontains-any, value: [CAT, dog]}]}
  - {vars: {say: [Cat and Dog, a Cat]}, assert: [{type: icontains-all, value: [CAT, dog]}]}
  - {vars: {say: [cat and dog, a cat]}, assert: [{type: not-contains-all, value: [cat, dog]}]}
  - {vars: {say: [a cat, a bird]}, assert: [{type: not-contains-any, value: [cat, dog]}]}
  - {vars: {say: [Yes indeed, ' Yes', yes]}, assert: [{type: starts-with, value: 'Yes'}]}
  - {vars: {say: ['1234', '١٢٣٤', "1234\nx"]}, assert: [{type: regex, value: '^\d{4}$'}]}
  - {vars: {say: [café, cafe, un caf]}, assert: [{type: regex, value: '\bcaf\b'}]}
  - {vars: {say: [a-b.c@d, é@d]}, assert: [{type: regex, value: '^[\w-.]+@'}]}
  - {vars: {say: [a b, "a\rb"]}, assert: [{type: regex, value: 'a.b'}]}
  - {vars: {say: [BAD, /bad/i]}, assert: [{type: not-regex, value: /bad/i}]}
  - {vars: {say: [aa, ab]}, assert: [{type: regex, value: '(?<=^)(.)\1'}]}
  - {vars: {say: [kitten, sitting, mittens and more]}, assert: [{type: levenshtein, value: kitten}]}
  - {vars: {say: [sitten, sitting]}, assert: [{type: levenshtein, value: kitten, threshold: 1}]}
  - {vars: {say: ["well-known , yes", one two]}, assert: [{type: word-count, value: 3}]}
  - {vars: {say: [a, a b, a b c d]}, assert: [{type: word-count, value: {min: 2, max: 3}}]}
  - {vars: {say: [done, cut]}, assert: [{type: finish-reason, value: STOP}]}
  - {vars: {say: quick}, assert: [{type: latency, threshold: 600000}]}
  - {vars: {say: quick}, assert: [{type: not-latency, threshold: 600000}]}
  - {vars: {say: cheap}, assert: [{type: cost, threshold: 0.051}]}
  - {vars: {say: dear}, assert: [{type: cost, threshold: 0.049}]}
  - {vars: {say: [to Oslo, to Rome], city: Oslo}, assert: [{type: contains, value: 'to {{ city }}'}]}
  - {vars: {say: [The whole answer., The answer.]}, assert: [{type: equals, value: 'file://files/answer.txt'}]}
  - {vars: {say: [Please do, Do]}, assert: [{$ref: '#/assertionTemplates/polite'}]}
  - {vars: {say: [a b, a, b]}, assert: [{type: contains, value: a}, {type: contains, value: b}]}
  - {vars: {say: no assertions}}
  - {vars: {say: x}, assert: [{type: contains, value: y, weight: 0}]}
  - vars: {say: [a, b, a b, c]}
    threshold: 0.6
    assert: [{type: contains, value: a, weight: 2}, {type: contains, value: b}]
  - vars: {say: [a b, a]}
    assert: [{type: assert-set, assert: [{type: contains, value: a}, {type: contains, value: b}]}]
  - vars: {say: [a, c]}
    assert: [{type: assert-set, threshold: 0.5, assert: [{type: contains, value: a}, {type: contains, value: b}]}]
