calls:
  - name: Fifteen
    turns:
      - heard: pay
      - {heard: fifteen, bot: "$15.00, is that right?"}
      - {heard: yes, bot: Paid.}
  - name: Sixty
    turns: [heard: pay, heard: sixty, heard: yes]
