# A name and two codes as free text, each validated and read back.
calls:
  - name: Marsh
    turns:
      - heard: I missed my parcel
      - heard: Marsh
      - heard: yes
      - heard: 4 8 2 1 9 7
      - heard: yes
      - heard: M 4 2 K T
      - heard: yes
        bot: utter_done

  - name: Carey
    turns:
      - heard: book a redelivery
      - heard: Carey
      - heard: yes
      - heard: 903115
      - heard: yes
      - heard: LS2 9BD
      - heard: yes
        bot: utter_done

  - name: Swift
    turns:
      - heard: I need a redelivery
      - heard: Swift
      - heard: yes
      - heard: 7 7 4 0 6 2
      - heard: yes
      - heard: B 1 5 3 T N
      - heard: yes
        bot: utter_done
