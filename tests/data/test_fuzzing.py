from random import Random

import pytest

from tests.data.fuzzing import is_fitted, random_file, random_model


@pytest.mark.parametrize("make_case", [random_file, random_model])
def test_random_input_is_fitted_or_refused(make_case):
    outcomes = {is_fitted(*make_case(Random(seed))) for seed in range(500)}
    assert outcomes == {True, False}
