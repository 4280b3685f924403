"""From evidence to a probability: features, fitting and scoring."""
