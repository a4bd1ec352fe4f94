"""Single numbers as R spells them in labels and in code."""

import math


def number_label(value: float, scipen: int = 0) -> str:
    """Up to 15 significant digits, fixed unless scientific is shorter, as R's `as.character` gives.

    >>> [number_label(value) for value in (0.1 + 0.2, 100000.0, 123456.0, 1e-4)]
    ['0.3', '1e+05', '123456', '1e-04']
    """
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
    mantissa, exponent = f"{value + 0.0:.14e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    decimals = max(len(mantissa.partition(".")[2]) - int(exponent), 0)
    fixed, scientific = f"{value + 0.0:.{decimals}f}", f"{mantissa}e{exponent}"
    return fixed if len(fixed) <= len(scientific) + scipen else scientific
