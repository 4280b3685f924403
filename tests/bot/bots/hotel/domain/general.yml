version: "3.1"
intents: [book, account, inform, affirm, deny, next_tip, help]
responses:
  utter_default: [{text: "Sorry, I did not understand."}]
  utter_tip: [{text: "Here is a tip for your stay."}]
  utter_help: [{text: "I book rooms."}]
