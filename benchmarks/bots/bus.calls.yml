# The example bot: a form with listed places, then a read-back by rules; and a form with a name
# and a code.
calls:
  - name: Austin to the airport
    turns:
      - heard: I need a bus
      - heard: Austin
      - heard: the Airport
      - heard: seven p m
      - heard: yes
        bot: utter_departures

  - name: Newark to New York
    turns:
      - heard: when is the next bus
      - heard: from Newark
      - heard: to New York
      - heard: at nine a m
      - heard: that's right
        bot: utter_departures

  - name: Oakland to the interchange
    turns:
      - heard: find me a bus
      - heard: Oakland
      - heard: Riverside Interchange
      - heard: six fifteen p m
      - heard: yes
        bot: utter_departures

  - name: The fare, then Houston to Boston
    turns:
      - heard: what is the fare
      - heard: I need a bus
      - heard: Houston
      - heard: Boston
      - heard: eleven a m
      - heard: yes please
        bot: utter_departures

  - name: The booking of Marsh
    turns:
      - heard: check my booking
      - heard: Marsh
      - heard: yes
      - heard: K D 4 8 1 5
      - heard: yes
        bot: utter_booking
