"""Estimates with intervals, from tallies."""
