- vars: {topic: "two\nlines"}
  assert: [{type: contains, value: lines}]
