"""The example bot's custom actions."""
