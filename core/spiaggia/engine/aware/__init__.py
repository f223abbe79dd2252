"""Aware bots on the scalar engine: what a move would really score, and which move follows from that."""
