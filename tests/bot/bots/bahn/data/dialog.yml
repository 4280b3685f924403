version: "3.1"
rules:
    - rule: Nachfragen
      steps:
          - intent: nlu_fallback
          - action: action_two_stage_fallback
          - active_loop: action_two_stage_fallback
stories:
    - story: Buchen
      steps:
          - intent: fahrkarte
          - action: reise_form
          - active_loop: reise_form
          - active_loop: null
          - action: utter_preis
          - intent: ja
          - action: utter_gebucht
    - story: Nicht buchen
      steps:
          - intent: fahrkarte
          - action: reise_form
          - active_loop: reise_form
          - active_loop: null
          - action: utter_preis
          - intent: nein
          - action: utter_schade
