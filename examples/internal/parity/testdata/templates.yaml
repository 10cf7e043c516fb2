description: The forms of Nunjucks
prompts:
  - '{{ name | upper }} {{ name|lower }} {{ name | title }} {{ name | capitalize }} [{{ padded | trim }}] {{ name | replace("a", "o") }}'
  - '{{ missing }}|{{ missing | default("none") }}|{{ "" | default("empty", true) }}|{{ missing or name }}|{{ "<a & b>" | escape }}'
  - '{% if age > 17 and not banned %}adult{% elif age == 10 %}ten{% else %}other{% endif %} {{ "yes" if user.admin else "no" }}'
  - |
    Items:
    {%- for item in items %}
    {{ loop.index }}/{{ loop.length }}. {{ item.name }}{% if not loop.last %},{% endif %}
    {%- else %} none
    {%- endfor %}
    {# a comment #}{% for key, value in user %}{{ key }}={{ value }};{% endfor %}
  - 'As JSON: {{ user | dump }} {{ items | dump(2) }} {{ items | length }} {{ items | join(", ", "name") }} {{ numbers }} {{ numbers | last }}'
  - '{% set total = age * 2 + 0.5 %}{{ total }} {{ name ~ "!" }} {{ user["city"] }} {{ numbers[0] }} {{ 2 in numbers }} {{ missing is defined }}'
  - '{% raw %}{{ name }}{% endraw %} {single} {{ document }} {{ (facts | load).size }}'
  - '[{"role": "system", "content": "Be brief."}{% for item in items %}, {"role": "assistant", "content": {{ item.name | dump }} }{% endfor %}, {"role": "user", "content": {{ name | dump }} }]'
providers: [openai:chat:parrot]
defaultTest:
  vars: {padded: '  x ', document: 'file://files/answer.txt', facts: 'file://files/facts.yaml'}
  assert: [{type: icontains, value: ada}]
tests:
  - vars: {name: ada "LOVE" lace, age: 36, user: {admin: true, city: London}, items: [{name: one}, {name: two}], numbers: [1, 2.50]}
  - vars: {name: Bob, age: 10, banned: true, user: {admin: false, city: Oslo}, items: [], numbers: [3]}
