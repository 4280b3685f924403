version: "3.1"
intents: [greet, pay, send, inform, affirm, deny]
entities: [payee, amount]
slots:
  payee:
    type: text
    influence_conversation: false
    mappings:
      - type: from_entity
        entity: payee
        conditions:
          - active_loop: send_form
            requested_slot: payee
          - active_loop: pay_form
            requested_slot: payee
  amount:
    type: text
    influence_conversation: false
    mappings:
      - type: from_entity
        entity: amount
        conditions:
          - active_loop: send_form
            requested_slot: amount
          - active_loop: pay_form
            requested_slot: amount
  confirmed:
    type: bool
    influence_conversation: false
    mappings:
      - {type: from_intent, intent: affirm, value: true, conditions: [{active_loop: pay_form, requested_slot: confirmed}]}
      - {type: from_intent, intent: deny, value: false, conditions: [{active_loop: pay_form, requested_slot: confirmed}]}
  reference:
    type: text
    influence_conversation: false
    mappings:
      - {type: from_text, conditions: [{active_loop: pay_form, requested_slot: reference}]}
forms:
  send_form:
    required_slots: [payee, amount]
  pay_form:
    required_slots: [payee, amount, confirmed, reference]
responses:
  utter_greet: [{text: Hello.}]
  utter_ask_payee: [{text: "Who do you want to pay?"}]
  utter_ask_amount: [{text: "How much?"}]
  utter_check: [{text: "Shall I send {amount} to {payee}?"}]
  utter_sent: [{text: "SENT {amount} to {payee}."}]
  utter_cancelled: [{text: Cancelled. Nothing was sent.}]
  utter_ask_confirmed: [{text: "Pay {amount} to {payee}, is that right?"}]
  utter_ask_reference: [{text: "Any reference for {payee}?"}]
  utter_paid: [{text: "PAID {amount} to {payee}, confirmed={confirmed}, reference={reference}."}]
  utter_default: [{text: "Sorry, I did not understand."}]
