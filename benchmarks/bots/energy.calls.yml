# Regex entities, Duckling's amounts and dates, summaries of several slots, and a story.
calls:
  - name: A meter reading
    turns:
      - heard: meter reading
      - heard: 48151623
      - heard: 4521
      - heard: yes
        bot: Submitted 4521 for 48151623.

  - name: A new account
    turns:
      - heard: open an account
      - heard: Marsh
      - heard: BD4715
      - heard: 07700 900123
      - heard: amy at example dot org
      - heard: yes
        bot: Opened for Marsh, BD4715, 07700900123, amy@example.org.

  - name: Bolton to Leeds
    turns:
      - heard: moving house
      - heard: Bolton
      - heard: Leeds
      - heard: March thirteenth
      - heard: yes
        bot: Booked Bolton to Leeds...

  - name: Luton to Chester
    turns:
      - heard: I am moving home
      - heard: from Luton
      - heard: to Chester
      - heard: April fourth
      - heard: yes please
        bot: Booked Luton to Chester...

  - name: A top-up
    turns:
      - heard: top up fifteen pounds
      - heard: yes
        bot: Topped up 15 pounds.
