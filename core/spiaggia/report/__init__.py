"""Showing and exporting what a study found."""
