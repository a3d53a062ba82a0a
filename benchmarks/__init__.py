"""Simulations and timings that are too slow for the tests."""
