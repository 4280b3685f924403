# Custom actions that move money, with and without a check, and secrets.
calls:
  - name: Pay Barry
    turns:
      - heard: make a payment
      - heard: Barry
      - heard: fifteen dollars
      - heard: yes
        bot: PAID fifteen dollars to Barry.

  - name: Pay Bob, then the gas bill
    turns:
      - heard: pay someone
      - heard: Bob
      - heard: thirty dollars
      - heard: yes
        bot: PAID thirty dollars to Bob.
      - heard: settle a bill
      - heard: gas
        bot: PAID the gas bill.

  - name: Send to Mary unchecked
    turns:
      - heard: send money
      - heard: Mary
      - heard: sixty dollars
        bot: SENT sixty dollars to Mary.

  - name: The phone bill
    turns:
      - heard: settle my bill
      - heard: phone
        bot: PAID the phone bill.

  - name: An identity check
    turns:
      - heard: verify me
      - heard: June fifth 1980
      - heard: 9 0 2 1 5 4
        bot: utter_done
