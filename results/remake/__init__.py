"""Plays the balance study, and writes its page: python -m results.remake"""
