"""Measurements. Each prints ratios taken within one run."""
