"""Replay of logs, and its results as a summary, lines or a page."""
