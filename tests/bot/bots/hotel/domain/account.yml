version: "3.1"
slots:
  surname:
    type: text
    influence_conversation: false
    mappings:
    - {type: from_text, conditions: [{active_loop: account_form, requested_slot: surname}]}
  surname_ok:
    type: any
    mappings:
    - {type: from_intent, intent: affirm, value: true, conditions: [{active_loop: account_form, requested_slot: surname_ok}]}
    - {type: from_intent, intent: deny, value: false, conditions: [{active_loop: account_form, requested_slot: surname_ok}]}
  pin:
    type: text
    influence_conversation: false
    mappings:
    - {type: from_text, conditions: [{active_loop: account_form, requested_slot: pin}]}
forms:
  account_form:
    required_slots: [surname, surname_ok, pin]
actions: [validate_account_form]
responses:
  utter_ask_surname: [{text: "What is your surname?"}]
  utter_ask_surname_ok: [{text: "{surname}, is that right?"}]
  utter_ask_pin: [{text: "What is your PIN?"}]
  utter_found: [{text: "I have found your account."}]
