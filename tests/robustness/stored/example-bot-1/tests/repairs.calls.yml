calls:
  - name: The same mistake twice
    turns:
      - heard: I need a bus
      - heard: Downtown
      - heard: Airport
      - heard: [eleven p m, seven p m]
        bot: Leaving at eleven p m, is that right?
      - heard: no
        intent: deny
      - heard: [eleven p m, heaven p m]
        verdict: {zone: repeat, repeats: 3, values: {time: seven p m}}
        bot: ...Did you say seven p m?
        grammar: {has: [yes, no], doubts: eleven p m}
      - heard: yes
        slots: {origin: Downtown, destination: Airport, time: seven p m}

  - name: A correction after the bot has moved on
    turns:
      - heard: I need a bus
      - heard:
          - {text: Boston, score: 0.52}
          - {text: Austin, score: 0.44}
        bot: From Boston. Where are you going?
      - heard: no Austin
        verdict: {advice: replace, slot: origin}
        slots: {origin: Austin, destination: null}
        bot: [utter_repair_changed, utter_ask_destination]

  - name: The third failure escalates
    turns:
      - heard: I need a bus
      - heard: purple elephants
        verdict: new
      - heard: purple elephants
        verdict: {zone: repeat, attempt: 2}
      - heard: purple elephants
        verdict: {advice: escalate}
        bot: utter_repair_escalate
