"""Normal quantiles by Wichura's algorithm AS 241 (Applied Statistics 37, 1988).

SciPy's `ndtri` is as accurate, but rounds differently, and draws must equal R's in every bit.
"""

import numpy as np
from scipy import special

from rparity.arrays import Floats

# Each row holds one power's coefficient in the numerator and in the denominator, highest power first.
_CENTRE = np.array(
    [
        [2509.0809287301227, 5226.495278852854],
        [33430.57558358813, 28729.085735721943],
        [67265.7709270087, 39307.89580009271],
        [45921.95393154987, 21213.794301586597],
        [13731.69376550946, 5394.196021424751],
        [1971.5909503065513, 687.1870074920579],
        [133.14166789178438, 42.31333070160091],
        [3.3871328727963665, 1.0],
    ]
)[:, :, None]
_TAIL = np.array(
    [
        [0.0007745450142783414, 1.0507500716444169e-09],
        [0.022723844989269184, 0.0005475938084995345],
        [0.2417807251774506, 0.015198666563616457],
        [1.2704582524523684, 0.14810397642748008],
        [3.6478483247632045, 0.6897673349851],
        [5.769497221460691, 1.6763848301838038],
        [4.630337846156546, 2.053191626637759],
        [1.4234371107496835, 1.0],
    ]
)[:, :, None]
_FAR_TAIL = np.array(
    [
        [2.0103343992922881e-07, 2.0442631033899397e-15],
        [2.7115555687434876e-05, 1.421511758316446e-07],
        [0.0012426609473880784, 1.8463183175100548e-05],
        [0.026532189526576124, 0.0007868691311456133],
        [0.29656057182850487, 0.014875361290850615],
        [1.7848265399172913, 0.1369298809227358],
        [5.463784911164114, 0.599832206555888],
        [6.657904643501103, 1.0],
    ]
)[:, :, None]


def exact_log(x: Floats) -> Floats:
    """The C library's logarithm. On some processors NumPy's own differs from it in the last bit."""
    return np.asarray(special.xlogy(1.0, x))


def exact_exp(x: Floats) -> Floats:
    """The C library's exponential, for the same reason."""
    return np.asarray(special.inv_boxcox(x, 0.0))


def _polynomials(coefficients: Floats, x: Floats) -> Floats:
    values = coefficients[0] * x
    for coefficient in coefficients[1:-1]:
        values += coefficient
        values *= x
    values += coefficients[-1]
    return np.asarray(values)


def normal_quantiles(p: Floats) -> Floats:
    """The standard normal quantiles of a vector of probabilities strictly between 0 and 1."""
    centred = p - 0.5
    above, below = _polynomials(_CENTRE, 0.180625 - centred * centred)
    quantiles: Floats = centred * above
    quantiles /= below
    (tails,) = (np.abs(centred) > 0.425).nonzero()
    if tails.size:
        outer = p[tails]
        depth = np.sqrt(-exact_log(np.minimum(outer, 1 - outer)))
        sizes = np.divide(*_polynomials(_TAIL, depth - 1.6))
        (far,) = (depth > 5).nonzero()
        if far.size:
            sizes[far] = np.divide(*_polynomials(_FAR_TAIL, depth[far] - 5))
        quantiles[tails] = np.copysign(sizes, outer - 0.5)
    return quantiles
