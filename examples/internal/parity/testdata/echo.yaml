description: Recorded outputs
prompts: ['Said: {{say}}']
providers: [echo]
defaultTest:
  assert: [{type: contains, value: 'Said: yes'}]
tests:
  - vars: {say: [yes please, no thanks]}
  - {vars: {say: 'no'}, providerOutput: 'Said: yes'}
  - {vars: {say: 'yes'}, options: {prefix: 'First. '}, assert: [{type: starts-with, value: First}]}
