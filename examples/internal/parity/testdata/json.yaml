description: Assertions on JSON and on calls of tools
prompts: ['Say: {{say}}']
providers:
  - id: openai:chat:parrot
    config:
      temperature: 0.5
      tools: file://files/tools.yaml
tests:
  - {vars: {say: ['{"a": 1}', '"text"', '12', 'a: 1', 'see {"a": 1}']}, assert: [{type: is-json}]}
  - {vars: {say: ['{"a": 1}', plain]}, assert: [{type: not-is-json}]}
  - vars: {say: ['{"id": 1}', '{"id": "1"}', '{"name": 1}', plain]}
    assert: [{type: is-json, value: &schema {type: object, required: [id], properties: {id: {type: integer}}}}]
  - {vars: {say: ['{"id": 1}', '{"id": "1"}', plain]}, assert: [{type: not-is-json, value: *schema}]}
  - {vars: {say: ['{"id": 1}', '{"id": -1}']}, assert: [{type: is-json, value: 'file://files/schema.json'}]}
  - {vars: {say: ['Here: {"a": "}"} done', 'a list [1, 2]', none]}, assert: [{type: contains-json}]}
  - {vars: {say: ['Here: {"a": 1}', none]}, assert: [{type: not-contains-json}]}
  - {vars: {say: ['One {"a": 1} two {"id": 2}', 'Only {"a": {"id": 2} }']}, assert: [{type: contains-json, value: *schema}]}
  - {vars: {say: ['{"b": [1, 2], "a": null}', '{"b": ["1", 2], "a": null}', plain]}, assert: [{type: equals, value: {a: null, b: [1, 2]}}]}
  - vars: {say: ['call weather {"city": "Oslo"}', 'call weather {"city": 1}', 'call other {"city": "Oslo"}', 'call weather city', no call]}
    assert: [{type: is-valid-openai-tools-call}]
  - {vars: {say: ['call weather {}', 'call clock {}', no call]}, assert: [{type: tool-call-f1, value: [weather]}]}
  - {vars: {say: ['call weather {}', 'call other {}']}, assert: [{type: tool-call-f1, value: 'weather, clock', threshold: 0.6}]}
  - {vars: {say: ['call weather {}', 'call clock {}']}, assert: [{type: contains, value: weather}]}
  - {vars: {say: ['call weather {}', no call]}, assert: [{type: finish-reason, value: tool_calls}]}
