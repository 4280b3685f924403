version: "3.1"

intents:
  - greet
  - goodbye
  - find_bus
  - inform
  - affirm
  - deny
  - ask_fare
  - agent
  - repetition

entities:
  - place
  - time

slots:
  origin:
    type: text
    influence_conversation: false
    mappings:
      - type: from_entity
        entity: place
        conditions:
          - active_loop: bus_form
            requested_slot: origin
  destination:
    type: text
    mappings:
      - type: from_entity
        entity: place
        conditions:
          - active_loop: bus_form
            requested_slot: destination
  time:
    type: text
    influence_conversation: false
    mappings:
      - type: from_entity
        entity: time

  # Optional, as is a float slot `repetition_probability`. sayagain keeps them up to date.
  repetition_zone:
    type: categorical
    values: [new, gray, repeat]
    mappings: []

  # The repair policy fills these for its responses.
  repair_value:
    type: any
    mappings: []
  repair_old_value:
    type: any
    mappings: []

forms:
  bus_form:
    ignored_intents: [repetition]
    required_slots: [origin, destination, time]

actions:
  - action_handover
  - action_offer_choices

responses:
  utter_greet:
    - text: Hello. I can find your next bus.
  utter_goodbye:
    - text: Goodbye.
  utter_ask_origin:
    - text: Where are you leaving from?
  utter_ask_destination:
    - text: From {origin}. Where are you going?
  utter_ask_bus_form_time:
    - text: To {destination}. What time do you leave?
  utter_ask_time:
    - text: What time do you leave?
  utter_confirm_time:
    - text: Leaving at {time}, is that right?
  utter_departures:
    - text: The number 28 leaves {origin} for {destination} at {time}.
  utter_fare:
    - text: A single is two dollars.
  utter_fare_again:
    - text: Two dollars, each way. You can pay the driver by cash or card.
  utter_handover:
    - text: Let me put you through to a person.
  utter_default:
    - text: Sorry, I did not understand.
  utter_say_it_differently:
    - text: I keep mishearing you. Could you say that another way?

  utter_repair_confirm:
    - text: Sorry. Did you say {repair_value}?
  utter_repair_confirm_change:
    - text: Sorry. Did you mean {repair_value} instead of {repair_old_value}?
  utter_repair_changed:
    - text: Okay, I have changed that to {repair_value}.
  utter_repair_reask:
    - text: Sorry, I still did not catch that.
  utter_repair_escalate:
    - text: I am having trouble hearing that. Could you spell it, or say it in other words?
  utter_repair_too_late:
    - text: Sorry, that has already gone through, and I cannot change it on this call.

session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: false
