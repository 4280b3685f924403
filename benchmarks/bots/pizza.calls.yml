# Slots filled by the opening request, a list slot, names and streets.
calls:
  - name: Thin with ham
    turns:
      - heard: a pizza from Boston with the lunch deal
      - heard: thin
      - heard: Walker
      - heard: 12 Mill Street
      - heard: ham
      - heard: ring twice
        bot: utter_ordered

  - name: Thick with lamb
    turns:
      - heard: a pizza from Austin with the brunch deal
      - heard: thick
      - heard: Keane
      - heard: 40 Park Road
      - heard: olives and lamb
      - heard: side door
        bot: utter_ordered
