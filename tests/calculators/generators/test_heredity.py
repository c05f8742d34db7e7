from collections.abc import Callable
from typing import Any

import pytest


@pytest.mark.parametrize("inherited", [0, 0.65, 1])
def test_children_keep_the_chosen_share_and_vary_as_much_whatever_it_is(
    calculate: Callable[..., dict[str, Any]], inherited: float
) -> None:
    values = calculate("ols", data="family-heights", y="child", x=["parents"], inherited=inherited, n=5000)

    assert values["coefficients"][1] == pytest.approx(inherited, abs=0.06)
    assert (values["tss"] / values["n"]) ** 0.5 == pytest.approx(6.4, rel=0.03)
