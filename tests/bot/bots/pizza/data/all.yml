version: "3.1"
nlu:
- intent: order
  examples: |
    - a pizza please
    - I want a pizza
    - a pizza from [Boston](shop)
    - a pizza with the [lunch](deal) deal
- intent: inform
  examples: |
    - [thin](crust)
    - [thick](crust)
    - [stuffed](crust) please
    - [ham](topping)
    - [olives](topping) and [lamb](topping)
    - [onions](topping) and [ham](topping)
    - [Austin](shop)
    - [Dallas](shop)
- intent: affirm
  examples: |
    - yes
    - yes please
    - right
- intent: deny
  examples: |
    - no
    - nope
    - no [thin](crust)
    - no [Austin](shop)
    - no [ham](topping)
- intent: agent
  examples: |
    - get me an agent
    - let me talk to an agent
    - I want to talk to a person
- {lookup: deal, examples: "- lunch\n- brunch\n"}
- {lookup: shop, examples: "- Austin\n- Boston\n- Dallas\n"}
# As DIET does with a word that it has never met.
- {regex: crust, examples: "- \\byep\\b\n"}
- {lookup: crust, examples: "- thin\n- thick\n- stuffed\n"}
- {lookup: topping, examples: "- ham\n- lamb\n- olives\n- onions\n"}
rules:
- rule: Agent
  steps: [{intent: agent}, {action: utter_agent}]
- rule: Start
  steps: [{intent: order}, {action: order_form}, {active_loop: order_form}]
- rule: Finish
  condition: [{active_loop: order_form}]
  steps: [{action: order_form}, {active_loop: null}, {action: utter_ordered}]
