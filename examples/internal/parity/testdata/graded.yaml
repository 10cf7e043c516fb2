description: Assertions that ask an embedder or a judge
prompts: ['{{say}}']
providers: [openai:chat:parrot]
defaultTest:
  options:
    provider: {text: 'openai:chat:grader', embedding: 'openai:embedding:letters'}
tests:
  - {vars: {say: [silent, listens, quux]}, assert: [{type: similar, value: listen}]}
  - {vars: {say: [silent, listens]}, assert: [{type: similar, value: listen, threshold: 0.99}]}
  - {vars: {say: [silent, quux]}, assert: [{type: not-similar, value: listen}]}
  - {vars: {say: [silent, quux, mmm]}, assert: [{type: similar, value: [listen, quuux]}]}
  - {vars: {say: [GOOD day, go away]}, assert: [{type: llm-rubric, value: It is polite}]}
  - {vars: {say: GOOD day}, assert: [{type: llm-rubric, value: It is very polite, threshold: 0.9}]}
  - {vars: {say: go away}, assert: [{type: llm-rubric, value: It is a little polite, threshold: 0.1}]}
  - {vars: {say: [GOOD day, go away]}, assert: [{type: not-llm-rubric, value: It is polite}]}
  - {vars: {say: [GOOD day, go away]}, assert: [{type: model-graded-closedqa, value: It is polite}]}
  - {vars: {say: [GOOD day, go away]}, assert: [{type: factuality, value: It is day}]}
  - vars: {say: [GOOD day, a day, GOOD night]}
    threshold: 0.7
    assert: [{type: llm-rubric, value: It is polite}, {type: contains, value: day}]
