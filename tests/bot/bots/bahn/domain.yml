version: "3.1"
intents:
    - fahrkarte
    - angabe
    - ja
    - nein
    - out_of_scope
entities:
    - stadt:
          roles: [von, nach]
    - klasse
slots:
    start:
        type: text
        influence_conversation: false
        mappings:
            - {type: from_entity, entity: stadt, role: von}
    ziel:
        type: text
        influence_conversation: false
        mappings:
            - {type: from_entity, entity: stadt, role: nach, intent: angabe}
    klasse:
        type: text
        influence_conversation: false
        mappings:
            - {type: from_entity, entity: klasse}
    repetition_probability:
        type: float
        influence_conversation: false
        mappings: []
forms:
    reise_form:
        required_slots: [start, ziel, klasse]
responses:
    utter_ask_start:
        - text: Von wo fahren Sie ab?
    utter_ask_ziel:
        - text: Ab {start}. Wohin möchten Sie?
    utter_ask_klasse:
        - text: Nach {ziel}. In welcher Klasse?
    utter_preis:
        - text: Das kostet vierzig Euro. Soll ich buchen?
    utter_gebucht:
        - text: Ist gebucht.
    utter_schade:
        - text: Dann nicht.
    utter_ask_rephrase:
        - text: Können Sie das anders sagen?
    utter_default:
        - text: Das habe ich leider nicht verstanden.
