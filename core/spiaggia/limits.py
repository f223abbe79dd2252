"""The stated limits. Each is set above real use, so that a typing mistake is refused at once."""

MAX_FILE_BYTES = 5_000_000
MAX_UNPACKED_BYTES = 20_000_000  # a workbook is a zip archive
MAX_ROWS = 10_000
MAX_COLUMNS = 256
MAX_NAME_LENGTH = 100
MAX_CARDS = 128
CARDS_IN_A_WORD = 64  # a larger deck's piles take two columns, and it does not play on the lanes engine
MAX_FIGURES = 32
MAX_IMAGE_PIXELS = 25_000_000  # of one card's image, whose file has the usual limit
MAX_IMAGES_BYTES = 100_000_000  # of a deck's images together
MAX_ROUND_MINUTES = 180  # on a score sheet
MAX_VARIANTS = 20_000  # in one study, counting each deck and seating
MAX_THREADS = 1024
MAX_GAMES = 10**12
