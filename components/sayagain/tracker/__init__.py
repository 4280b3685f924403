"""Rasa's events, as plain data, to turns. A live bot and replay both read them here."""
