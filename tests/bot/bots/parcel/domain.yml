version: '3.1'
intents:
- redeliver
- inform
- affirm
- deny
- agent
- pardon
slots:
  surname:
    type: text
    influence_conversation: false
    mappings:
    - type: from_text
      not_intent:
      - agent
      - pardon
      conditions:
      - active_loop: parcel_form
        requested_slot: surname
  ok_surname:
    type: bool
    influence_conversation: false
    mappings:
    - type: from_intent
      intent: affirm
      value: true
      conditions:
      - active_loop: parcel_form
        requested_slot: ok_surname
    - type: from_intent
      intent: deny
      value: false
      conditions:
      - active_loop: parcel_form
        requested_slot: ok_surname
  order:
    type: text
    influence_conversation: false
    mappings:
    - type: from_text
      not_intent:
      - agent
      - pardon
      conditions:
      - active_loop: parcel_form
        requested_slot: order
  ok_order:
    type: bool
    influence_conversation: false
    mappings:
    - type: from_intent
      intent: affirm
      value: true
      conditions:
      - active_loop: parcel_form
        requested_slot: ok_order
    - type: from_intent
      intent: deny
      value: false
      conditions:
      - active_loop: parcel_form
        requested_slot: ok_order
  postcode:
    type: text
    influence_conversation: false
    mappings:
    - type: from_text
      not_intent:
      - agent
      - pardon
      conditions:
      - active_loop: parcel_form
        requested_slot: postcode
  ok_postcode:
    type: bool
    influence_conversation: false
    mappings:
    - type: from_intent
      intent: affirm
      value: true
      conditions:
      - active_loop: parcel_form
        requested_slot: ok_postcode
    - type: from_intent
      intent: deny
      value: false
      conditions:
      - active_loop: parcel_form
        requested_slot: ok_postcode
responses:
  utter_ask_surname:
  - text: What is your surname?
  utter_ask_ok_surname:
  - text: I have the surname {surname}. Is that right?
  utter_ask_order:
  - text: What is the six digit order number?
  utter_ask_ok_order:
  - text: Order {order}. Is that right?
  utter_ask_postcode:
  - text: What is your postcode?
  utter_ask_ok_postcode:
  - text: Postcode {postcode}. Is that right?
  utter_done:
  - text: Redelivery booked for {surname}, order {order}, postcode {postcode}.
  utter_agent:
  - text: Putting you through to a person.
  utter_default:
  - text: Sorry, I missed that.
  utter_pardon:
  - text: Of course.
forms:
  parcel_form:
    required_slots:
    - surname
    - ok_surname
    - order
    - ok_order
    - postcode
    - ok_postcode
actions:
- validate_parcel_form
