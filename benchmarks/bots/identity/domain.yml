version: "3.1"
intents: [identify, inform, affirm, deny]
slots:
  postcode:
    type: any
    mappings:
      - {type: from_text, conditions: [{active_loop: identity_form, requested_slot: postcode}]}
  postcode_ok:
    type: any
    mappings:
      - {type: from_intent, intent: affirm, value: true, conditions: &postcode [{active_loop: identity_form, requested_slot: postcode_ok}]}
      - {type: from_intent, intent: deny, value: false, conditions: *postcode}
  name:
    type: any
    mappings:
      - {type: from_text, conditions: [{active_loop: identity_form, requested_slot: name}]}
  name_ok:
    type: any
    mappings:
      - {type: from_intent, intent: affirm, value: true, conditions: &name [{active_loop: identity_form, requested_slot: name_ok}]}
      - {type: from_intent, intent: deny, value: false, conditions: *name}
  birth_date:
    type: any
    mappings:
      - {type: from_text, conditions: [{active_loop: identity_form, requested_slot: birth_date}]}
  birth_date_ok:
    type: any
    mappings:
      - {type: from_intent, intent: affirm, value: true, conditions: &birth_date [{active_loop: identity_form, requested_slot: birth_date_ok}]}
      - {type: from_intent, intent: deny, value: false, conditions: *birth_date}
  only:
    type: any
    mappings: [{type: from_entity, entity: only}]
entities: [only]
forms:
  identity_form:
    required_slots: [postcode, postcode_ok, name, name_ok, birth_date, birth_date_ok]
actions: [validate_identity_form]
responses:
  utter_done: [{text: Thank you.}]
  utter_default: [{text: "Sorry, I did not understand."}]
  utter_ask_postcode: [{text: "What is your postcode?"}]
  utter_ask_postcode_ok: [{text: "{postcode}, is that right?"}]
  utter_ask_name: [{text: "What is your full name?"}]
  utter_ask_name_ok: [{text: "{name}, is that right?"}]
  utter_ask_birth_date: [{text: "What is your date of birth?"}]
  utter_ask_birth_date_ok: [{text: "{birth_date}, is that right?"}]
