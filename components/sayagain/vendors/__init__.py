"""Recognisers' results in, hints and grammars out."""
