"""Fitting what the kinds of value know: how symbols are misheard, names, and weights."""
