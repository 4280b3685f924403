"""Channels that bring recognition results into Rasa, and send hints out."""
