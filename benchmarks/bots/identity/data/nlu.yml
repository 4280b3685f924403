version: "3.1"
nlu:
  - intent: identify
    examples: |
      - I would like to check my account
      - look up my account
  - intent: affirm
    examples: |
      - yes
      - yes it is
      - yes that's right
      - correct
  - intent: deny
    examples: |
      - no
      - no it is not
      - no that's wrong
      - wrong
  - intent: inform
    examples: |
      - M4 2KT
      - b 7 4 x p
      - Ada Marsh
      - my name is Jo Okafor
      - 13th of June 1984
      - the first of May 1970
  - regex: postcode
    examples: |
      - [A-Z]{1,2}[0-9][A-Z0-9]? [0-9][A-Z]{2}
