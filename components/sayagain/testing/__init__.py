"""Conversation tests. Every pytest run imports this package, so it imports nothing itself."""

SUFFIX = ".calls.yml"
SUFFIXES = (SUFFIX, ".calls.yaml")
