"""One round as a step machine."""
