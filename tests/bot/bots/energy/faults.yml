calls:
  - name: a second job may give the value that the first one corrected
    turns:
      - heard: meter reading
      - heard: 12345678
      - heard: 4521
      - heard: no the last digit is nine
      - heard: yes
        bot: Submitted 4529 for 12345678.
      - heard: meter reading
      - heard: 12345678
      - heard: 4521
      - heard: yes
        bot: Submitted 4521 for 12345678.
  - name: a corrected amount is heard before it is paid
    turns:
      - heard: pay my bill
      - heard: fifty pounds
      - heard: 4111 1111 1111 1111
      - heard: 737
      - heard: no fifteen pounds
        bot: I will take £15.00 from the card ending 1111. Okay?
      - heard: yes
        bot: Paid 15 pounds.
  - name: a correction of the security code is not an amount
    turns:
      - heard: pay my bill
      - heard: fifty pounds
      - heard: 4111 1111 1111 1111
      - heard: 737
      - heard: no the code was 373
        bot: Nothing was done.
  - name: a refusal that holds a number is no correction
    turns:
      - heard: meter reading
      - heard: 12345678
      - heard: 4521
      - heard: no hang on 2 seconds
        bot: Nothing was done.
  - name: a refusal that holds a town's name is no correction
    turns:
      - heard: I am moving home
      - heard: Bolton
      - heard: Leeds
      - heard: march third
      - heard: no I'm still reading the contract
        bot: Nothing was done.
  - name: the caller's words choose the slot in a summary
    turns:
      - heard: open an account
      - heard: Nash
      - heard: AB1234
      - heard: 07700 900123
      - heard: amy at example dot com
      - heard: no the phone ends in four
      - heard: yes
        bot: Opened for Nash, AB1234, 07700900124, amy@example.com.
  - name: an edit goes to the value that it names
    turns:
      - heard: open an account
      - heard: Nash
      - heard: AB1234
      - heard: 07700 900123
      - heard: amy at example dot com
      - heard: no Nash with an E on the end
      - heard: yes
      - heard: yes
        bot: Opened for Nashe, AB1234, 07700900123, amy@example.com.
  - name: a slot that the caller names rules out the others
    turns:
      - heard: open an account
      - heard: Nash
      - heard: AB1234
      - heard: 07700 900123
      - heard: amy at example dot com
      - heard: no the surname starts with a K
      - heard: yes
        bot: Opened for Kash, AB1234, 07700900123, amy@example.com.
  - name: an edit that changes nothing leaves a valid serial alone
    turns:
      - heard: open an account
      - heard: Nash
      - heard: AB1234
      - heard: 07700 900123
      - heard: amy at example dot com
      - heard: no it's a B
        bot: Nothing was done.
  - name: to and from outrank the slot last corrected
    turns:
      - heard: I am moving home
      - heard: Bolton
      - heard: Leeds
      - heard: march third
      - heard: no from Boston
      - heard: no to Louth
      - heard: yes
        bot: Booked Boston to Louth, 2027-03-03.
  - name: a corrected day keeps its month
    turns:
      - heard: I am moving home
      - heard: Bolton
      - heard: Leeds
      - heard: march third
      - heard: no the thirteenth
        bot: ...March 13...
      - heard: yes
      - heard: yes
        bot: Booked Bolton to Leeds, 2027-03-13.
  - name: an answer that begins with no reaches the bot
    turns:
      - heard: I am moving home
      - heard: Bolton
      - heard: no to Leeds
      - heard: march third
      - heard: yes
        bot: Booked Bolton to Leeds, 2027-03-03.
  - name: an answer to the bot is kept when it ignores the repair question
    turns:
      - heard: I am moving home
      - heard: Bolton
      - heard: Leeds
      - heard: Louth
        bot: ...Louth instead of Leeds?
      - heard: no march third
      - heard: yes
        bot: Booked Bolton to Leeds, 2027-03-03.
  - name: a reading is not spliced into the account number
    turns:
      - heard: meter reading
      - heard: 12345678
      - heard: no the last digit is nine
      - heard: yes and it's 4521
      - heard: yes
        bot: Submitted 4521 for 12345679.
  - name: a caller can go back to the value that they refused
    turns:
      - heard: meter reading
      - heard: 12345678
      - heard: 4521
      - heard: no 4529
      - heard: no 4521 was right
      - heard: yes
      - heard: yes
        bot: Submitted 4521 for 12345678.
  - name: a no to the whole job at the repair question cancels it
    turns:
      - heard: meter reading
      - heard: 12345678
      - heard: 4521
      - heard: 4531
        bot: ...instead of 4521?
      - heard: no don't submit it
        bot: Nothing was done.
  - name: the old value answers the question of a change
    turns:
      - heard: meter reading
      - heard: 12345678
      - heard: 4521
      - heard: 4531
      - heard: 4521
      - heard: yes
        bot: Submitted 4521 for 12345678.
  - name: a request at the repair question reaches the bot after the held no
    turns:
      - heard: pay my bill
      - heard: fifty pounds
      - heard: 4111 1111 1111 1111
      - heard: 737
      - heard: [no fifty pounds, no fifteen pounds]
        bot: ...fifteen pounds?
      - heard: a human please
        bot: [Nothing was done., Putting you through.]
  - name: a story still takes a no after two fallbacks
    turns:
      - heard: top up fifty pounds
      - heard: how much
      - heard: how much
      - heard: no
        bot: No top-up was made.
  - name: an escalation does not hide the question that a yes would answer
    turns:
      - heard: pay my bill
      - heard: fifty pounds
      - heard: 4111 1111 1111 1111
      - heard: 737
      - heard: is that safe
      - heard: is that safe
      - heard: is that safe
        bot: ...I will take £50.00 from the card ending 1111. Okay?
  - name: a rejected number is joined from its pieces
    turns:
      - heard: meter reading
      - heard: 1234567
      - heard: 1234567
      - heard: 1234
      - heard: 5678
      - heard: yes
        bot: Account 12345678. What does the meter show?
  - name: a yes to sayagain that the NLU misreads does not stop the job
    turns:
      - heard: meter reading
      - heard: ["48151023", "48151623"]
      - heard: [no 48151023, no 48151623]
        bot: Sorry. Did you...
      - heard: yep that's it
      - heard: yes
        slots: {account_number: "48151623"}
