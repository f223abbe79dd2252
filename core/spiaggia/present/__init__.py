"""Neutral blocks, shown as terminal text, HTML, Markdown, images or files. Nothing here knows a kind of study."""
