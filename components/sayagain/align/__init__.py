"""Alignment kernels, for frames and phones alike."""
