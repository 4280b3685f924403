version: "3.1"
intents: [order, inform, affirm, deny, agent]
entities: [shop, crust, topping, deal]
slots:
  shop:
    type: text
    influence_conversation: false
    mappings: [{type: from_entity, entity: shop}]
  deal:
    type: text
    influence_conversation: false
    mappings: [{type: from_entity, entity: deal, conditions: [{active_loop: null}]}]
  crust:
    type: text
    influence_conversation: false
    mappings:
    - {type: from_entity, entity: crust, intent: inform, conditions: [{active_loop: order_form, requested_slot: crust}]}
  name:
    type: text
    influence_conversation: false
    mappings:
    - {type: from_text, conditions: [{active_loop: order_form, requested_slot: name}]}
  street:
    type: text
    influence_conversation: false
    mappings:
    - {type: from_text, conditions: [{active_loop: order_form, requested_slot: street}]}
  toppings:
    type: list
    influence_conversation: false
    mappings:
    - {type: from_entity, entity: topping, conditions: [{active_loop: order_form, requested_slot: toppings}]}
  note:
    type: text
    influence_conversation: false
    mappings:
    - {type: from_text, conditions: [{active_loop: order_form, requested_slot: note}]}
forms:
  order_form:
    required_slots: [name, street, toppings, note]
actions: [validate_order_form]
responses:
  utter_ask_crust: [{text: "The {deal} deal. Which crust?"}]
  utter_ask_name: [{text: "A {crust} crust. Under which name?"}]
  utter_ask_street: [{text: "From our shop in {shop}. To which street?"}]
  utter_ask_toppings: [{text: "Which toppings?"}]
  utter_ask_note: [{text: "With {toppings}. Any note for the driver?"}]
  utter_ordered: [{text: "Your {crust} pizza is on its way."}]
  utter_sold_out: [{text: "That crust is sold out."}]
  utter_agent: [{text: "I will put you through."}]
  utter_default: [{text: "Sorry, I did not understand."}]
