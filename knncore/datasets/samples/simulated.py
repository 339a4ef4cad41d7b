"""Simulated samples for a rare class and for regression, as CSV text that is the same on every platform.

Python promises the sequence of `random()` alone, so they use only that and arithmetic.
"""

_CUSTOMER_COUNT = 1000
_APARTMENT_COUNT = 200


def simulate_churn_csv(seed: int) -> str:
    """Customers, of whom about a tenth cancelled. The risk is highest for new customers with high bills."""
    from random import Random

    uniform = Random(seed).random
    lines = ["months as customer,monthly bill,outcome"]
    for _ in range(_CUSTOMER_COUNT):
        loyalty, expense = uniform(), (uniform() + uniform()) / 2
        pressure = (1 - loyalty) * expense
        # The risk stays under a half nearly everywhere, so that a majority vote finds few of them.
        risk = 0.01 + 0.5 * min(1.0, 2 * pressure * pressure)
        outcome = "cancelled" if uniform() < risk else "stayed"
        lines.append(f"{1 + 71 * loyalty:.0f},{20 + 100 * expense:.2f},{outcome}")
    return "\n".join([*lines, ""])


def simulate_rents_csv(seed: int) -> str:
    """Apartments whose rent rises with the floor area, ever more slowly, and falls with the distance."""
    from random import Random

    uniform = Random(seed).random
    lines = ["floor area,distance to centre,rent"]
    for _ in range(_APARTMENT_COUNT):
        area, distance = 20 + 100 * uniform(), 0.3 + 11.7 * uniform()
        expected_rent = (150 + 19 * area - 0.065 * area * area) * (0.7 + 2.4 / (4 + distance))
        rent = expected_rent * (1 + 0.16 * (uniform() + uniform() - 1))
        lines.append(f"{area:.2f},{distance:.1f},{rent:.0f}")
    return "\n".join([*lines, ""])
