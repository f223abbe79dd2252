"""Many rounds at once, one byte of each vector per round."""
