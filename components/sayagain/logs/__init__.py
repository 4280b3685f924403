"""Call logs and Rasa's stores, read as calls."""
