version: "3.1"
intents: [pay, inform, affirm, deny]
entities: [payee, amount-of-money, time]
slots:
  payee:
    type: text
    influence_conversation: false
    mappings: [{type: from_entity, entity: payee}]
  amount:
    type: any
    mappings: [{type: from_entity, entity: amount-of-money}]
  day:
    type: any
    mappings: [{type: from_entity, entity: time}]
  day_words:
    type: any
    mappings: [{type: custom}]
  sure:
    type: bool
    influence_conversation: false
    mappings:
      - {type: from_intent, intent: affirm, value: true, conditions: [{active_loop: pay_form, requested_slot: sure}]}
      - {type: from_intent, intent: deny, value: false, conditions: [{active_loop: pay_form, requested_slot: sure}]}
forms:
  pay_form:
    required_slots: [payee, amount, day, sure]
responses:
  utter_ask_payee: [{text: "Who is being paid?"}]
  utter_ask_amount: [{text: "How much?"}]
  utter_ask_day: [{text: "On which day?"}]
  utter_ask_sure: [{text: "Pay {payee} ${amount} on {day_words}?"}]
actions:
  - validate_pay_form
  - action_finish
