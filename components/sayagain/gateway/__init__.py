"""The audio gateway: it hears a turn, picks its grammar, recognises it and tells Rasa."""
