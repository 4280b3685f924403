version: "3.1"
intents: [greet, pay, send, bill, inform, affirm, deny, login, balance, cancel, goodbye, verify]
entities: [payee, amount, biller]
slots:
  payee:
    type: text
    influence_conversation: false
    mappings:
      - type: from_entity
        entity: payee
  amount:
    type: text
    influence_conversation: false
    mappings:
      - type: from_entity
        entity: amount
  biller:
    type: text
    influence_conversation: false
    mappings:
      - type: from_entity
        entity: biller
  confirmed:
    type: bool
    influence_conversation: false
    mappings:
      - type: from_intent
        intent: affirm
        value: true
        conditions:
          - active_loop: pay_form
            requested_slot: confirmed
      - type: from_intent
        intent: deny
        value: false
        conditions:
          - active_loop: pay_form
            requested_slot: confirmed
  pin:
    type: text
    influence_conversation: false
    mappings:
      - type: from_text
        conditions:
          - active_loop: login_form
            requested_slot: pin
  reason:
    type: text
    influence_conversation: false
    mappings:
      - type: from_text
        conditions:
          - active_loop: login_form
            requested_slot: reason
  date_of_birth:
    type: text
    influence_conversation: false
    mappings:
      - type: from_text
        conditions:
          - active_loop: verify_form
            requested_slot: date_of_birth
  one_time_code:
    type: text
    influence_conversation: false
    mappings:
      - type: from_text
        conditions:
          - active_loop: verify_form
            requested_slot: one_time_code
forms:
  pay_form:
    required_slots: [payee, amount, confirmed]
  send_form:
    required_slots: [payee, amount]
  login_form:
    required_slots: [pin, reason]
  verify_form:
    required_slots: [date_of_birth, one_time_code]
actions: [action_pay, action_send, action_pay_bill, validate_login_form, validate_verify_form, validate_pay_form]
responses:
  utter_greet: [{text: Hello.}]
  utter_goodbye: [{text: Goodbye.}]
  utter_ask_payee: [{text: "Who do you want to pay?"}]
  utter_ask_amount: [{text: "How much to {payee}?"}]
  utter_ask_confirmed: [{text: "Pay {amount} to {payee}, is that right?"}]
  utter_ask_pin: [{text: "Please say your PIN."}]
  utter_ask_reason: [{text: "What are you calling about?"}]
  utter_ask_date_of_birth: [{text: "What is your date of birth?"}]
  utter_ask_one_time_code: [{text: "Please read me the code that we sent you."}]
  utter_ask_biller: [{text: "Which bill?"}]
  utter_done: [{text: Thank you.}]
  utter_balance: [{text: You have plenty.}]
  utter_cancelled: [{text: Cancelled.}]
  utter_default: [{text: "Sorry, I did not understand."}]
session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: true
