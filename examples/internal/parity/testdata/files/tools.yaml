- type: function
  function:
    name: weather
    parameters: {type: object, required: [city], properties: {city: {type: string}}}
- type: function
  function:
    name: clock
    parameters: {type: object, properties: {}}
