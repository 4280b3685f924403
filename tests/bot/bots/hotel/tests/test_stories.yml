version: "3.1"
stories:
- story: Book with breakfast
  steps:
  - {user: I need a room, intent: book}
  - action: booking_form
  - active_loop: booking_form
  - active_loop: null
  - action: utter_booked
  - {user: yes please, intent: affirm}
  - action: utter_breakfast
- story: The same words twice
  steps:
  - {user: next tip, intent: next_tip}
  - action: utter_tip
  - {user: next tip, intent: next_tip}
  - action: utter_tip
# It fails on the intent. After a wrong action TED would be guessing, and a larger domain changes
# its guesses as another seed does.
- story: One that the bot fails, and must fail in the same way with sayagain
  steps:
  - {user: help me, intent: next_tip}
  - action: utter_tip
