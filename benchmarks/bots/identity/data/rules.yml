version: "3.1"
rules:
  - rule: Ask who is calling
    steps:
      - intent: identify
      - action: identity_form
      - active_loop: identity_form
  - rule: Thank the caller
    condition:
      - active_loop: identity_form
    steps:
      - action: identity_form
      - active_loop: null
      - action: utter_done
