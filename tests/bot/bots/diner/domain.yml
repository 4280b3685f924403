version: "3.1"
intents: [hungry, inform, affirm, deny, opening_hours]
entities: [food]
slots:
  food:
    type: categorical
    values: [moroccan, mexican, korean, north_african]
    influence_conversation: false
    mappings: [{type: from_entity, entity: food}]
responses:
  utter_ask_food: [{text: "What kind of food?"}]
  utter_check: [{text: "{food} food, right?"}]
  utter_table: [{text: "Your {food} table is booked."}]
  utter_hours: [{text: "We open at noon."}]
  utter_default: [{text: "Sorry, I did not understand."}]
