"""A study's folder: its manifest, its shards and their receipts, and reading and writing them safely."""
