version: "3.1"
nlu:
- intent: hungry
  examples: |
    - I am hungry
    - find me a restaurant
- intent: inform
  examples: |
    - [moroccan](food)
    - [mexican](food)
    - [korean](food)
    - [mexican](food) food
    - some [korean](food) please
- intent: affirm
  examples: |
    - yes
    - right
- intent: deny
  examples: |
    - no
    - no [korean](food)
    - no [mexican](food)
    - no [moroccan](food)
- intent: opening_hours
  examples: |
    - when can I come in
    - can I come in now
- lookup: food
  examples: |
    - moroccan
    - mexican
    - korean
rules:
- rule: Hours
  steps: [{intent: opening_hours}, {action: utter_hours}]
stories:
- story: Heard at once
  steps:
  - intent: hungry
  - action: utter_ask_food
  - {intent: inform, entities: [food]}
  - action: utter_check
  - intent: affirm
  - action: utter_table
- story: Corrected
  steps:
  - intent: hungry
  - action: utter_ask_food
  - {intent: inform, entities: [food]}
  - action: utter_check
  - {intent: deny, entities: [food]}
  - action: utter_table
