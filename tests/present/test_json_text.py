"""Printed JSON is the standard library's, byte for byte."""

import json
import math

import numpy as np
import pytest

from spiaggia.measure.columns import Table
from spiaggia.present.json_text import indented_json


def test_every_kind_of_value_and_key_is_written_alike():
    values = [0.1, 1e-07, 1e22, -0.0, np.float64(2.5), 3, True, None, 'è"\n\udc80', Table.GAMES, [], {}, (1, (2,))]
    document = {"values": values, "nested": {"in": [{"a": {"b": values}}]}, Table.ROUNDS: 1, 1: 2, 1.5: 3, None: 4}
    for value in (document, {True: 1}, {1.0: 1}, *values):
        assert indented_json(value) == json.dumps(value, indent=2)


@pytest.mark.parametrize("number", [math.nan, math.inf])
def test_a_number_that_json_lacks_is_refused(number):
    with pytest.raises(ValueError, match="not JSON compliant"):
        indented_json({"value": [number]})
