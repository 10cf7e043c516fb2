description: An application behind HTTP, and a provider that takes only some prompts
prompts:
  - {raw: 'Q: {{topic}}', label: short}
  - {raw: 'Tell me about {{topic}}', label: long}
providers:
  - id: https
    label: app
    config:
      url: '{{ env.APP_URL }}/ask'
      method: POST
      headers: {Content-Type: application/json}
      body: {question: '{{prompt}}', user: 'id-{{user}}', options: {limit: 3}}
      transformResponse: json.reply.text
  - {id: 'openai:chat:parrot', prompts: [long]}
tests:
  - {vars: {topic: '"tea"', user: ann}, assert: [{type: starts-with, value: 'Q: "tea"'}]}
  - {vars: {topic: rain, user: bob}, assert: [{type: contains, value: about rain}]}
