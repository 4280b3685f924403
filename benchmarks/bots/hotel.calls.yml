# Two forms with validators and free text, a story, and a secret.
calls:
  - name: A room in Austin
    turns:
      - heard: I need a room
      - heard: Austin
      - heard: Marsh
      - heard: June fifth
      - heard: two
      - heard: two
        actions: [utter_booked]
      - heard: yes
        bot: utter_breakfast

  - name: A room in Portland
    turns:
      - heard: book a room
      - heard: in Portland
      - heard: Nora Carey
      - heard: March third
      - heard: three
      - heard: one
        actions: [utter_booked]

  - name: The account of Smith
    turns:
      - heard: my account
      - heard: Smith
      - heard: yes
      - heard: 4 8 2 1
        bot: utter_found

  - name: The account of Okafor
    turns:
      - heard: open my account
      - heard: Okafor
      - heard: that's right
      - heard: 7 3 0 5
        bot: utter_found
