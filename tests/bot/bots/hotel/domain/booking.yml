version: "3.1"
entities: [city, number]
slots:
  city:
    type: text
    influence_conversation: false
    mappings:
    - {type: from_entity, entity: city, conditions: [{active_loop: booking_form, requested_slot: city}]}
  guest:
    type: text
    influence_conversation: false
    mappings:
    - {type: from_text, conditions: [{active_loop: booking_form, requested_slot: guest}]}
  date:
    type: text
    influence_conversation: false
    mappings:
    - {type: from_text, conditions: [{active_loop: booking_form, requested_slot: date}]}
  adults:
    type: text
    influence_conversation: false
    mappings:
    - {type: from_entity, entity: number, conditions: [{active_loop: booking_form}]}
  children:
    type: text
    influence_conversation: false
    mappings:
    - {type: from_entity, entity: number, conditions: [{active_loop: booking_form}]}
forms:
  booking_form:
    required_slots: [city, guest, date, adults, children]
actions: [validate_booking_form]
responses:
  utter_ask_city: [{text: "Which city?"}]
  utter_ask_guest: [{text: "Under which name?"}]
  utter_ask_date: [{text: "A room in {city}. For which date?"}]
  utter_ask_adults: [{text: "Staying in {city} on {date}. How many adults?"}]
  utter_ask_children: [{text: "{adults} adults. How many children?"}]
  utter_booked: [{text: "Booked in {city}. Would you like breakfast?"}]
  utter_breakfast: [{text: "Breakfast is included."}]
  utter_full: [{text: "Our hotel in {city} is full."}]
