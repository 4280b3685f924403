"""Scoring sayagain and the published methods on labelled calls."""
