version: "3.1"
intents: [track, inform, deny]
entities: [parcel]
slots:
  parcel:
    type: text
    influence_conversation: false
    mappings: [{type: from_entity, entity: parcel}]
  last_parcel:
    type: text
    influence_conversation: false
    mappings: [{type: custom}]
forms:
  track_form:
    required_slots: [parcel]
responses:
  utter_ask_parcel:
    - text: "Which parcel? Last time it was {last_parcel}."
      condition: [{type: slot, name: last_parcel, value: "482155"}]
    - text: "Which parcel?"
actions:
  - action_track
