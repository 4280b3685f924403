version: "3.1"
rules:
- rule: start the reading
  steps: [{intent: give_reading}, {action: reading_form}, {active_loop: reading_form}]
- rule: finish the reading
  condition: [{active_loop: reading_form}]
  steps: [{action: reading_form}, {active_loop: null}, {action: action_submit_reading}]
- rule: start the payment
  steps: [{intent: pay}, {action: payment_form}, {active_loop: payment_form}]
- rule: finish the payment
  condition: [{active_loop: payment_form}]
  steps: [{action: payment_form}, {active_loop: null}, {action: action_take_payment}]
- rule: start the opening
  steps: [{intent: open_account}, {action: opening_form}, {active_loop: opening_form}]
- rule: finish the opening
  condition: [{active_loop: opening_form}]
  steps: [{action: opening_form}, {active_loop: null}, {action: action_open_account}]
- rule: start the move
  steps: [{intent: move}, {action: move_form}, {active_loop: move_form}]
- rule: finish the move
  condition: [{active_loop: move_form}]
  steps: [{action: move_form}, {active_loop: null}, {action: action_book_move}]
- rule: ask before a top-up
  steps: [{intent: top_up}, {action: utter_confirm_top_up}]
- rule: hours
  steps: [{intent: hours}, {action: utter_hours}]
- rule: fallback
  steps: [{intent: nlu_fallback}, {action: utter_default}]
- rule: human
  steps: [{intent: human}, {action: utter_human}, {action: action_clear}, {active_loop: null}]
- rule: stop
  steps: [{intent: stop}, {action: utter_stopped}, {action: action_clear}, {active_loop: null}]
stories:
- story: a top-up
  steps: [{intent: top_up}, {action: utter_confirm_top_up}, {intent: affirm}, {action: action_top_up}]
- story: a top-up refused
  steps: [{intent: top_up}, {action: utter_confirm_top_up}, {intent: deny}, {action: utter_no_top_up}]
