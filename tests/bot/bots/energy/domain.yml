version: "3.1"
intents:
  - give_reading
  - pay
  - open_account
  - move
  - top_up: {use_entities: []}
  - inform
  - affirm
  - deny: {use_entities: []}
  - human
  - stop
  - hours
entities: [account_number, reading, meter_serial, town, amount-of-money, time]
slots:
  account_number:
    type: any
    mappings:
      - {type: from_entity, entity: account_number}
  reading:
    type: any
    mappings:
      - {type: from_entity, entity: reading, conditions: [{active_loop: reading_form, requested_slot: reading}]}
  reading_ok:
    type: any
    mappings:
      - {type: from_intent, intent: affirm, value: true, conditions: [{active_loop: reading_form, requested_slot: reading_ok}]}
      - {type: from_intent, intent: deny, value: false, conditions: [{active_loop: reading_form, requested_slot: reading_ok}]}
  amount:
    type: any
    mappings:
      - {type: from_entity, entity: amount-of-money}
  card_number:
    type: any
    mappings:
      - {type: from_text, not_intent: [human, stop, hours], conditions: [{active_loop: payment_form, requested_slot: card_number}]}
  security_code:
    type: any
    mappings:
      - {type: from_text, not_intent: [human, stop, hours], conditions: [{active_loop: payment_form, requested_slot: security_code}]}
  payment_ok:
    type: any
    mappings:
      - {type: from_intent, intent: affirm, value: true, conditions: [{active_loop: payment_form, requested_slot: payment_ok}]}
      - {type: from_intent, intent: deny, value: false, conditions: [{active_loop: payment_form, requested_slot: payment_ok}]}
  surname:
    type: any
    mappings:
      - {type: from_text, not_intent: [human, stop, hours], conditions: [{active_loop: opening_form, requested_slot: surname}]}
  meter_serial:
    type: any
    mappings:
      - {type: from_entity, entity: meter_serial}
  phone:
    type: any
    mappings:
      - {type: from_text, not_intent: [human, stop, hours], conditions: [{active_loop: opening_form, requested_slot: phone}]}
  email:
    type: any
    mappings:
      - {type: from_text, not_intent: [human, stop, hours], conditions: [{active_loop: opening_form, requested_slot: email}]}
  opening_ok:
    type: any
    mappings:
      - {type: from_intent, intent: affirm, value: true, conditions: [{active_loop: opening_form, requested_slot: opening_ok}]}
      - {type: from_intent, intent: deny, value: false, conditions: [{active_loop: opening_form, requested_slot: opening_ok}]}
  from_town:
    type: any
    mappings:
      - {type: from_entity, entity: town, conditions: [{active_loop: move_form, requested_slot: from_town}]}
  to_town:
    type: any
    mappings:
      - {type: from_entity, entity: town, conditions: [{active_loop: move_form, requested_slot: to_town}]}
  move_date:
    type: any
    mappings:
      - {type: from_entity, entity: time, conditions: [{active_loop: move_form}]}
  move_ok:
    type: any
    mappings:
      - {type: from_intent, intent: affirm, value: true, conditions: [{active_loop: move_form, requested_slot: move_ok}]}
      - {type: from_intent, intent: deny, value: false, conditions: [{active_loop: move_form, requested_slot: move_ok}]}
forms:
  reading_form:
    required_slots: [account_number, reading, reading_ok]
  payment_form:
    required_slots: [amount, card_number, security_code, payment_ok]
  opening_form:
    required_slots: [surname, meter_serial, phone, email, opening_ok]
  move_form:
    required_slots: [from_town, to_town, move_date, move_ok]
responses:
  utter_ask_account_number: [{text: "What is your account number?"}]
  utter_ask_reading: [{text: "Account {account_number}. What does the meter show?"}]
  utter_ask_reading_ok:
    - text: <speak>A reading of <say-as interpret-as="digits">{reading}</say-as>. Shall I submit it?</speak>
  utter_ask_amount: [{text: "How much would you like to pay?"}]
  utter_ask_card_number: [{text: "What is the long number on your card?"}]
  utter_ask_security_code: [{text: "And the three digits on the back?"}]
  utter_ask_surname: [{text: "What is your surname?"}]
  utter_ask_meter_serial: [{text: "What is the meter's serial number?"}]
  utter_ask_phone: [{text: "What is your phone number?"}]
  utter_ask_email: [{text: "And your e-mail address?"}]
  utter_ask_opening_ok:
    - text: "I have {surname}, meter {meter_serial}, phone {phone}, e-mail {email}. Is that all correct?"
  utter_ask_from_town: [{text: "Which town are you leaving?"}]
  utter_ask_to_town: [{text: "Leaving {from_town}. Which town are you moving to?"}]
  utter_ask_move_date: [{text: "Moving to {to_town}. On what date?"}]
  utter_confirm_top_up: [{text: "Top up your meter by {amount} pounds?"}]
  utter_no_top_up: [{text: "No top-up was made."}]
  utter_human: [{text: "Putting you through."}]
  utter_stopped: [{text: "I have stopped."}]
  utter_hours: [{text: "We are open from 8 to 6."}]
  utter_default: [{text: "Sorry, I did not understand."}]
actions:
  - validate_reading_form
  - validate_payment_form
  - validate_opening_form
  - action_ask_payment_ok
  - action_ask_move_ok
  - action_submit_reading
  - action_take_payment
  - action_open_account
  - action_book_move
  - action_top_up
  - action_clear
