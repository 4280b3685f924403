"""Fitting the model that ships with sayagain."""
