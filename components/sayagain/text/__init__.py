"""Normalising, pronouncing and comparing what a recogniser heard."""
