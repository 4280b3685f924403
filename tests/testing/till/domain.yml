version: "3.1"
intents: [pay, affirm, deny, repetition]
entities: [amount]
slots:
  amount:
    type: text
    influence_conversation: false
    mappings: [{type: from_entity, entity: amount}]
  agreed:
    type: bool
    influence_conversation: false
    mappings:
      - {type: from_intent, intent: affirm, value: true, conditions: [{active_loop: pay_form, requested_slot: agreed}]}
      - {type: from_intent, intent: deny, value: false, conditions: [{active_loop: pay_form, requested_slot: agreed}]}
forms:
  pay_form:
    required_slots: [amount, agreed]
actions: [action_ask_agreed, action_pay, action_refund, validate_pay_form]
responses:
  utter_ask_amount: [{text: "How much?"}]
