"""The compiled engines. Both follow the same random streams and tie-breaks, so they give the same rows."""
