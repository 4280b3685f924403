version: "3.1"
rules:
- rule: Tips
  steps: [{intent: next_tip}, {action: utter_tip}]
- rule: Help
  steps: [{intent: help}, {action: utter_help}]
- rule: Start on the account
  steps: [{intent: account}, {action: account_form}, {active_loop: account_form}]
- rule: Finish the account
  condition: [{active_loop: account_form}]
  steps: [{action: account_form}, {active_loop: null}, {action: utter_found}]

# A memoised story goes on only if the call's history is exactly this.
stories:
- story: Book with breakfast
  steps:
  - intent: book
  - action: booking_form
  - active_loop: booking_form
  - active_loop: null
  - action: utter_booked
  - intent: affirm
  - action: utter_breakfast
