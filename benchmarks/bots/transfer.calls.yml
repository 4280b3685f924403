# Money: a check by rules after a form, and a check inside a form.
calls:
  - name: Fifteen to Barry
    turns:
      - heard: send money
      - heard: Barry
      - heard: fifteen dollars
      - heard: yes
        bot: SENT fifteen dollars to Barry.

  - name: Sixty to Rob
    turns:
      - heard: I want to send money
      - heard: Rob
      - heard: sixty dollars
      - heard: yes please
        bot: SENT sixty dollars to Rob.

  - name: Second thoughts
    turns:
      - heard: transfer money
      - heard: Mary
      - heard: fifty dollars
      - heard: no
        bot: utter_cancelled

  - name: A payment with a reference
    turns:
      - heard: make a payment
      - heard: Harry
      - heard: forty dollars
      - heard: yes
      - heard: rent
        bot: utter_paid
