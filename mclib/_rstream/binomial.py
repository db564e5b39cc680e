"""Binomial samplers: each sets itself up once, then yields draws for ever.

BINV and BTPE, and their one-letter names, are from Kachitvichyanukul and Schmeiser (1988),
Communications of the ACM 31, 216-222.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import repeat
from math import log, sqrt

import scipy

from mclib._rstream.stream import Stream

_LARGEST_R_INTEGER = 2**31 - 1


def binomial(stream: Stream, n: float, p: float) -> Iterator[int]:
    trials = int(n)
    if trials == 0 or p == 0.0 or p == 1.0:
        return repeat(trials if p else 0)
    if trials >= _LARGEST_R_INTEGER:
        return _upper_quantiles(stream, trials, p)
    # Both algorithms count the rarer of success and failure.
    flip = p > 0.5
    if flip:
        p = 1.0 - p
    return (_binv if n * p < 30.0 else _btpe)(stream, trials, p, flip)


def _binv(stream: Stream, n: int, p: float, flip: bool) -> Iterator[int]:
    """Invert the CDF by walking up from zero."""
    q = 1.0 - p
    odds = p / q
    g = odds * (n + 1)
    mass_at_zero = _power_by_squaring(q, n)
    while True:
        u = stream.uniform()
        y, mass = 0, mass_at_zero
        while u >= mass and y <= 110:
            u -= mass
            y += 1
            mass *= g / y - odds
        if u < mass:  # or else rounding error ran off the end of the CDF: draw again
            yield n - y if flip else y


def _power_by_squaring(x: float, n: int) -> float:
    """x**n with R's rounding error, which reaches 1e-7 for the largest n."""
    power = 1.0
    while n:
        if n & 1:
            power *= x
        x *= x
        n >>= 1
    return power


def _btpe(stream: Stream, n: int, p: float, flip: bool) -> Iterator[int]:
    """Rejection under a triangle, two parallelograms and two exponential tails."""
    q = 1 - p
    peak = n * p + p
    mode = int(peak)
    p1 = int(2.195 * sqrt(n * p * q) - 4.6 * q) + 0.5
    middle = mode + 0.5
    left, right = middle - p1, middle + p1
    c = 0.134 + 20.5 / (15.3 + mode)
    a = (peak - left) / (peak - left * p)
    left_rate = a * (1 + 0.5 * a)
    a = (right - peak) / (right * q)
    right_rate = a * (1 + 0.5 * a)
    p2 = p1 * (1 + c + c)
    p3 = p2 + c / left_rate
    p4 = p3 + c / right_rate
    while True:
        u, v = p4 * stream.uniform(), stream.uniform()
        if u <= p1:
            y = int(middle - p1 * v + u)
        else:
            if u <= p2:
                x = left + (u - p1) / c
                y, v = int(x), v * c + 1 - abs(middle - x) / p1
            elif u <= p3:
                y, v = int(left + log(v) / left_rate), v * (u - p2) * left_rate
            else:
                y, v = int(right - log(v) / right_rate), v * (u - p3) * right_rate
            if not (0 <= y <= n and 0 < v <= 1 and _under_mass(v, y, mode, n, p)):
                continue
        yield n - y if flip else y


def _under_mass(v: float, y: int, mode: int, n: int, p: float) -> bool:
    """BTPE's acceptance test: is v <= P(y) / P(mode)?"""
    q = 1 - p
    variance = n * p * q
    k = abs(y - mode)
    if k <= 20 or k >= variance / 2 - 1:
        odds = p / q
        g = odds * (n + 1)
        ratio = 1.0
        for i in range(mode + 1, y + 1):
            ratio *= g / i - odds
        for i in range(y + 1, mode + 1):
            ratio /= g / i - odds
        return v <= ratio

    # Like R 4.2 and 4.6, square k in 32 bits. That wraps round for k > 46,340, which widens the
    # spread of the draws once n * p * q is above about 10**8.
    log_normal = ((2**31 - k * k) % 2**32 - 2**31) / (2 * variance)
    error_bound = k / variance * ((k * (k / 3 + 0.625) + 1 / 6) / variance + 0.5)
    if abs(log(v) - log_normal) > error_bound:
        return log(v) < log_normal

    x1, f1, z, w = y + 1, mode + 1, n + 1 - mode, n - y + 1
    return log(v) <= (
        (mode + 0.5) * log(f1 / x1)
        + (n - mode + 0.5) * log(z / w)
        + (y - mode) * log(w * p / (x1 * q))
        + sum(map(_stirling_correction, (f1, z, x1, w)))
    )


def _stirling_correction(x: float) -> float:
    x2 = x * x
    return (13860 - (462 - (132 - (99 - 140 / x2) / x2) / x2) / x2) / x / 166320


def _upper_quantiles(stream: Stream, n: int, p: float) -> Iterator[int]:
    """The least y with P(Y > y) <= u, which R draws when n outgrows its integers.

    For p near 1, R 4.2 now and then returns n by mistake. R 4.6 does not, and nor does this.
    Above n = 10**12 or so, rounding can leave a draw 1 away from R's.
    """

    def minus_upper_tail(y: int) -> float:
        return -float(scipy.special.betainc(y + 1, n - y, p))

    while True:
        yield bisect_left(range(n), -stream.uniform(), key=minus_upper_tail)
