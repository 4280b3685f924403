"""The one entry point: a turn and its history in, a verdict out."""
