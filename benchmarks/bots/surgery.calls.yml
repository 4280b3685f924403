# One value a call, each of another kind, read back and then saved.
calls:
  - name: A surname
    turns: [heard: change my name, heard: Whitaker, {heard: yes, bot: Saved Whitaker.}]
  - name: A phone number
    turns: [heard: update my phone number, heard: 2025550187, {heard: yes, bot: utter_saved_phone}]
  - name: An address for mail
    turns:
      - heard: change my email
      - heard: amy dot marks at example dot org
      - {heard: yes, bot: utter_saved_email}
  - name: A date of birth
    turns:
      - heard: change my date of birth
      - heard: March thirteenth 1984
      - {heard: yes, bot: utter_saved_birthday}
  - name: A reference
    turns: [heard: update my order, heard: B D 4 7 M 2, {heard: yes, bot: utter_saved_reference}]
  - name: A day
    turns: [heard: change an appointment, heard: Thursday, {heard: yes, bot: Saved Thursday.}]
  - name: A doctor
    turns: [heard: change my doctor, heard: Harris, {heard: yes, bot: Saved Harris.}]
