"""`make test` tries some of a costly test's cases, and `make thorough` all of them."""

import os

import pytest

IS_THOROUGH = "PUZZLEBUS_THOROUGH" in os.environ
only_thorough = pytest.mark.skipif(not IS_THOROUGH, reason="a long test: make thorough runs it")


def every(step, cases):
    """The first, and then one in so many."""
    return list(cases)[:: 1 if IS_THOROUGH else step]
