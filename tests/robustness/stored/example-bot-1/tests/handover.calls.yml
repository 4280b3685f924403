calls:
  - name: Asking for a person runs the handover
    turns:
      - heard: operator
        actions: [utter_handover, action_handover]
      - heard: /greet
        bot: []
