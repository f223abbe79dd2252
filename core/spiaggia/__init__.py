"""A balance laboratory for Tipi da spiaggia. `api.py` lists the public names; the modules are private."""

import logging

from spiaggia.api import *  # noqa: F403
from spiaggia.api import __all__ as __all__

logging.getLogger("spiaggia").addHandler(logging.NullHandler())
