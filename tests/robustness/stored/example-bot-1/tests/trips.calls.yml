# Calls in which the caller is always heard right. `sayagain test --mishear` varies them.
calls:
  - name: A trip from start to end
    turns:
      - heard: I need a bus
        intent: find_bus
        bot: utter_ask_origin
      - heard: Austin
        slots: {origin: Austin}
      - heard: the Airport
        bot: To Airport. What time do you leave?
      - heard: seven p m
        bot: Leaving at seven p m, is that right?
      - heard: yes
        slots: {origin: Austin, destination: Airport, time: seven p m}
        bot: utter_departures

  - name: Places that sound alike are no repeat
    turns:
      - heard: when is the next bus
      - heard: from Newark
      - heard: to New York
        verdict: {advice: none}
        slots: {origin: Newark, destination: New York}
      - heard: at nine a m
      - heard: that's right
        bot: The number 28 leaves Newark for New York at nine a m.

  - name: The fare, then a trip
    turns:
      - heard: what is the fare
        bot: utter_fare
      - heard: find me a bus
      - heard: Market Square
      - heard: city center
        slots: {destination: Downtown}
      - heard: noon
      - heard: yes please
        bot: utter_departures
