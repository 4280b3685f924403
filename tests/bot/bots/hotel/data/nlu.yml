version: "3.1"
nlu:
- intent: book
  examples: |
    - I need a room
    - book a room
    - a hotel room please
    - I want to book a hotel
- intent: account
  examples: |
    - my account
    - open my account
    - find my account
    - check my account
- intent: inform
  examples: |
    - [Austin](city)
    - [Boston](city)
    - in [Dallas](city)
    - [Houston](city) please
    - [Portland](city)
    - [Oakland](city)
    - [two](number)
    - [three](number)
    - just [one](number)
    - [4](number)
    - [fifteen](number)
- intent: affirm
  examples: |
    - yes
    - yeah
    - that's right
    - correct
    - yes please
- intent: deny
  examples: |
    - no
    - nope
    - that's wrong
    - no thanks
    - no [Austin](city)
    - no [Boston](city)
- intent: next_tip
  examples: |
    - next
    - next one
    - next tip
    - the next please
- intent: help
  examples: |
    - help
    - help me
    - I need help
    - what can you do
- lookup: city
  examples: |
    - Austin
    - Boston
    - Dallas
    - Houston
    - Portland
    - Oakland
    - Auckland
    - Memphis
    - New York
    - the big apple
- synonym: NYC
  examples: |
    - New York
    - the big apple
- regex: number
  examples: |
    - \b(zero|one|two|three|four|five|fifteen|fifty|\d+)\b
