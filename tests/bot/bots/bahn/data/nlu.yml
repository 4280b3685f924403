version: "3.1"
nlu:
- intent: fahrkarte
  examples: |
    - eine Fahrkarte bitte
    - ich brauche eine Fahrkarte
    - ich möchte mit dem Zug fahren
    - Fahrkarte kaufen
- intent: angabe
  examples: |
    - von [Hamburg]{"entity": "stadt", "role": "von"}
    - von [Homburg]{"entity": "stadt", "role": "von"}
    - von [Bamberg]{"entity": "stadt", "role": "von"}
    - von [Berlin]{"entity": "stadt", "role": "von"}
    - von [Bremen]{"entity": "stadt", "role": "von"}
    - von [Kassel]{"entity": "stadt", "role": "von"}
    - von [Basel]{"entity": "stadt", "role": "von"}
    - von [Mainz]{"entity": "stadt", "role": "von"}
    - nach [Hamburg]{"entity": "stadt", "role": "nach"}
    - nach [Homburg]{"entity": "stadt", "role": "nach"}
    - nach [Bamberg]{"entity": "stadt", "role": "nach"}
    - nach [Berlin]{"entity": "stadt", "role": "nach"}
    - nach [Bremen]{"entity": "stadt", "role": "nach"}
    - nach [Kassel]{"entity": "stadt", "role": "nach"}
    - nach [Basel]{"entity": "stadt", "role": "nach"}
    - nach [Mainz]{"entity": "stadt", "role": "nach"}
    - von [Hamburg]{"entity": "stadt", "role": "von"} nach [Berlin]{"entity": "stadt", "role": "nach"}
    - von [Homburg]{"entity": "stadt", "role": "von"} nach [Bremen]{"entity": "stadt", "role": "nach"}
    - von [Bamberg]{"entity": "stadt", "role": "von"} nach [Kassel]{"entity": "stadt", "role": "nach"}
    - von [Berlin]{"entity": "stadt", "role": "von"} nach [Basel]{"entity": "stadt", "role": "nach"}
    - von [Bremen]{"entity": "stadt", "role": "von"} nach [Mainz]{"entity": "stadt", "role": "nach"}
    - von [Kassel]{"entity": "stadt", "role": "von"} nach [Hamburg]{"entity": "stadt", "role": "nach"}
    - von [Basel]{"entity": "stadt", "role": "von"} nach [Homburg]{"entity": "stadt", "role": "nach"}
    - von [Mainz]{"entity": "stadt", "role": "von"} nach [Bamberg]{"entity": "stadt", "role": "nach"}
    - [erste Klasse](klasse)
    - [zweite Klasse](klasse)
    - [erste Klasse](klasse) bitte
    - in der [zweiten Klasse](klasse)
- intent: ja
  examples: |
    - ja
    - ja genau
    - richtig
    - stimmt
    - ja bitte
- intent: nein
  examples: |
    - nein
    - falsch
    - stimmt nicht
    - nein danke
    - nein von [Hamburg]{"entity": "stadt", "role": "von"}
    - nein nach [Hamburg]{"entity": "stadt", "role": "nach"}
    - nein von [Homburg]{"entity": "stadt", "role": "von"}
    - nein nach [Homburg]{"entity": "stadt", "role": "nach"}
    - nein von [Bamberg]{"entity": "stadt", "role": "von"}
    - nein nach [Bamberg]{"entity": "stadt", "role": "nach"}
    - nein von [Berlin]{"entity": "stadt", "role": "von"}
    - nein nach [Berlin]{"entity": "stadt", "role": "nach"}
- synonym: "1"
  examples: |
    - erste Klasse
- synonym: "2"
  examples: |
    - zweite Klasse
    - zweiten Klasse
