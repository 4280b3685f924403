version: "3.1"
nlu:
- intent: give_reading
  examples: |
    - meter reading
    - I want to give a meter reading
    - submit a reading
    - another reading
- intent: pay
  examples: |
    - pay my bill
    - I want to pay
    - make a payment
    - pay by card
- intent: open_account
  examples: |
    - open an account
    - I want to open an account
    - new customer
    - sign me up
- intent: move
  examples: |
    - I am moving home
    - moving house
    - we are moving
    - book a move
- intent: top_up
  examples: |
    - top up ten pounds
    - top up twenty pounds
    - top up my meter by sixty pounds
    - another top up
- intent: inform
  examples: |
    - [11112222](account_number)
    - it is [87654321](account_number)
    - [3000](reading)
    - it's [7788](reading)
    - [ZZ9999](meter_serial)
    - [York](town)
    - to [Derby](town)
    - from [Hull](town)
    - ten pounds
    - sixty pounds
    - april first
    - on the fourth
    - Jones
    - Patel
    - jo at example dot com
    - 07700 900999
- intent: affirm
  examples: |
    - yes
    - yes please
    - yeah
    - okay
    - correct
    - yes that's right
    - go ahead
    - sure
- intent: deny
  examples: |
    - no
    - no thanks
    - nope
    - no that's wrong
    - wrong
    - not that
    - no it is not
    - no I said something else
    - don't
    - no it's 7788
    - no I mean York
    - no ten pounds
    - no the other one
    - no not on my account
    - no I have to check
    - no with a t
- intent: human
  examples: |
    - a human please
    - speak to a person
    - put me through to an agent
    - operator
    - I want to talk to someone
- intent: stop
  examples: |
    - stop
    - cancel
    - cancel that
    - forget it
    - never mind
    - stop everything
- intent: hours
  examples: |
    - when are you open
    - opening hours
    - what are your opening hours
    - what time do you close
- lookup: town
  examples: |
    - Bolton
    - Boston
    - Leeds
    - Louth
    - Luton
    - York
    - Derby
    - Hull
    - Bath
    - Reading
    - Chester
    - Leicester
- regex: account_number
  examples: |
    - \b\d{7,9}\b
- regex: reading
  examples: |
    - \b\d{4,5}\b
- regex: meter_serial
  examples: |
    - \b[A-Z]{2}\d{3,5}\b
