version: "3.1"
intents:
- greet
- affirm
- deny
- inform
- thanks
- give_surname
- give_email
- give_phone
- give_birthday
- give_reference
- give_day
- give_doctor
entities:
- day
- doctor
- phone
slots:
  surname:
    type: text
    influence_conversation: false
    mappings:
    - type: from_text
      conditions:
      - active_loop: surname_form
        requested_slot: surname
  surname_ok:
    type: bool
    influence_conversation: false
    mappings:
    - type: from_intent
      intent: affirm
      value: true
      conditions:
      - active_loop: surname_form
        requested_slot: surname_ok
    - type: from_intent
      intent: deny
      value: false
      conditions:
      - active_loop: surname_form
        requested_slot: surname_ok
  email:
    type: text
    influence_conversation: false
    mappings:
    - type: from_text
      conditions:
      - active_loop: email_form
        requested_slot: email
  email_ok:
    type: bool
    influence_conversation: false
    mappings:
    - type: from_intent
      intent: affirm
      value: true
      conditions:
      - active_loop: email_form
        requested_slot: email_ok
    - type: from_intent
      intent: deny
      value: false
      conditions:
      - active_loop: email_form
        requested_slot: email_ok
  phone:
    type: text
    influence_conversation: false
    mappings:
    - type: from_entity
      entity: phone
  phone_ok:
    type: bool
    influence_conversation: false
    mappings:
    - type: from_intent
      intent: affirm
      value: true
      conditions:
      - active_loop: phone_form
        requested_slot: phone_ok
    - type: from_intent
      intent: deny
      value: false
      conditions:
      - active_loop: phone_form
        requested_slot: phone_ok
  birthday:
    type: text
    influence_conversation: false
    mappings:
    - type: from_text
      conditions:
      - active_loop: birthday_form
        requested_slot: birthday
  birthday_ok:
    type: bool
    influence_conversation: false
    mappings:
    - type: from_intent
      intent: affirm
      value: true
      conditions:
      - active_loop: birthday_form
        requested_slot: birthday_ok
    - type: from_intent
      intent: deny
      value: false
      conditions:
      - active_loop: birthday_form
        requested_slot: birthday_ok
  reference:
    type: text
    influence_conversation: false
    mappings:
    - type: from_text
      conditions:
      - active_loop: reference_form
        requested_slot: reference
  reference_ok:
    type: bool
    influence_conversation: false
    mappings:
    - type: from_intent
      intent: affirm
      value: true
      conditions:
      - active_loop: reference_form
        requested_slot: reference_ok
    - type: from_intent
      intent: deny
      value: false
      conditions:
      - active_loop: reference_form
        requested_slot: reference_ok
  day:
    type: text
    influence_conversation: false
    mappings:
    - type: from_entity
      entity: day
  day_ok:
    type: bool
    influence_conversation: false
    mappings:
    - type: from_intent
      intent: affirm
      value: true
      conditions:
      - active_loop: day_form
        requested_slot: day_ok
    - type: from_intent
      intent: deny
      value: false
      conditions:
      - active_loop: day_form
        requested_slot: day_ok
  doctor:
    type: text
    influence_conversation: false
    mappings:
    - type: from_entity
      entity: doctor
  doctor_ok:
    type: bool
    influence_conversation: false
    mappings:
    - type: from_intent
      intent: affirm
      value: true
      conditions:
      - active_loop: doctor_form
        requested_slot: doctor_ok
    - type: from_intent
      intent: deny
      value: false
      conditions:
      - active_loop: doctor_form
        requested_slot: doctor_ok
forms:
  surname_form:
    required_slots:
    - surname
    - surname_ok
  email_form:
    required_slots:
    - email
    - email_ok
  phone_form:
    required_slots:
    - phone
    - phone_ok
  birthday_form:
    required_slots:
    - birthday
    - birthday_ok
  reference_form:
    required_slots:
    - reference
    - reference_ok
  day_form:
    required_slots:
    - day
    - day_ok
  doctor_form:
    required_slots:
    - doctor
    - doctor_ok
actions:
- validate_surname_form
- validate_email_form
- validate_phone_form
- validate_birthday_form
- validate_reference_form
- validate_day_form
- validate_doctor_form
responses:
  utter_greet:
  - text: Hello, this is the surgery.
  utter_default:
  - text: Sorry, I did not understand.
  utter_welcome:
  - text: You are welcome.
  utter_ask_surname:
  - text: What is your surname?
  utter_ask_surname_ok:
  - text: I have {surname}. Is that right?
  utter_saved_surname:
  - text: Saved {surname}.
  utter_ask_email:
  - text: What is your email address?
  utter_ask_email_ok:
  - text: I have {email}. Is that right?
  utter_saved_email:
  - text: Saved {email}.
  utter_ask_phone:
  - text: What is your phone number?
  utter_ask_phone_ok:
  - text: I have {phone}. Is that right?
  utter_saved_phone:
  - text: Saved {phone}.
  utter_ask_birthday:
  - text: What is your date of birth?
  utter_ask_birthday_ok:
  - text: I have {birthday}. Is that right?
  utter_saved_birthday:
  - text: Saved {birthday}.
  utter_ask_reference:
  - text: What is your order reference?
  utter_ask_reference_ok:
  - text: I have {reference}. Is that right?
  utter_saved_reference:
  - text: Saved {reference}.
  utter_ask_day:
  - text: Which day suits you?
  utter_ask_day_ok:
  - text: I have {day}. Is that right?
  utter_saved_day:
  - text: Saved {day}.
  utter_ask_doctor:
  - text: Which doctor?
  utter_ask_doctor_ok:
  - text: I have {doctor}. Is that right?
  utter_saved_doctor:
  - text: Saved {doctor}.
