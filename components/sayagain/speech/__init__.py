"""From audio to phone posteriors, and from two turns' posteriors to evidence."""
