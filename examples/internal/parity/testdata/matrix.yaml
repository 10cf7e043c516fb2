description: Prompts from files, against two providers, with tests from files
prompts:
  - file://files/prompts.txt
  - {id: 'file://files/chat.json', label: chat}
  - file://files/chat.yaml
providers:
  - openai:chat:parrot
  - {id: 'openai:shout', label: loud, config: {max_tokens: 50, stop: [END], passthrough: {top_k: 3}}}
defaultTest:
  vars: {tone: dry}
  assert: [{type: not-contains, value: NEVER}]
tests:
  - file://files/tests.csv
  - file://files/more-*.yaml
  - file://files/tests.jsonl
scenarios:
  - config: [{vars: {tone: warm}}, {vars: {tone: cold}, assert: [{type: contains, value: cold}]}]
    tests: [{vars: {topic: 'a {{tone}} day'}, assert: [{type: icontains, value: '{{tone}}'}]}]
