"""Exponential, Gamma and Beta samplers: each sets itself up once, then yields draws for ever.

One-letter names are the papers' own. So are the rounded constants: making one more exact would
now and then flip a rejection, and every later draw would then differ from R's.
The hot loops write 1.0 rather than 1 because Python is faster when both operands are floats.
"""

import sys
from collections.abc import Iterator
from itertools import accumulate, repeat
from math import exp, expm1, factorial, inf, log, sqrt

from mclib._rstream.stream import Stream

_LOG_2 = log(2)
_LOG_4 = 1.3862944
_ONE_PLUS_LOG_5 = 2.609438
_LARGEST = sys.float_info.max
_LOG_LARGEST = log(_LARGEST)
_SERIES_SUMS = tuple(accumulate(_LOG_2**k / factorial(k) for k in range(1, 17)))


def exponential(stream: Stream, scale: float) -> Iterator[float]:
    while True:
        yield scale * _standard_exponential(stream) if scale else 0.0


def gamma(stream: Stream, shape: float, scale: float) -> Iterator[float]:
    if shape == 0 or scale == 0:
        return repeat(0.0)
    return _gamma_gs(stream, shape, scale) if shape < 1 else _gamma_gd(stream, shape, scale)


def beta(stream: Stream, a: float, b: float) -> Iterator[float]:
    return _beta_bb(stream, a, b) if a > 1 and b > 1 else _beta_bc(stream, a, b)


def _standard_exponential(stream: Stream) -> float:
    """Algorithm SA of Ahrens and Dieter (1972), Communications of the ACM 15, 873-882."""
    offset = 0.0
    u = 2.0 * stream.uniform()
    while u <= 1.0:
        offset += _LOG_2
        u += u
    u -= 1.0
    if u <= _LOG_2:
        return offset + u
    least = 1.0
    for total in _SERIES_SUMS:
        if (another := stream.uniform()) < least:
            least = another
        if u <= total:
            break
    return offset + least * _LOG_2


def _gamma_gs(stream: Stream, shape: float, scale: float) -> Iterator[float]:
    """Algorithm GS, for shape < 1, of Ahrens and Dieter (1974), Computing 12, 223-246."""
    b = 1 + exp(-1) * shape
    while True:
        p = b * stream.uniform()
        if p < 1:
            x = threshold = exp(log(p) / shape)
        else:
            x = -log((b - p) / shape)
            threshold = (1 - shape) * log(x)
        if _standard_exponential(stream) >= threshold:
            yield scale * x


def _gamma_gd(stream: Stream, shape: float, scale: float) -> Iterator[float]:
    """Algorithm GD, for shape >= 1, of Ahrens and Dieter (1982), Comm. of the ACM 25, 47-54.

    A draw is (s + t/2)², where t is nearly normal. A normal t is kept if it passes one of three
    ever dearer tests; if not, t is drawn from the part of its density that the normal misses.
    """
    s2 = shape - 0.5
    s = sqrt(s2)
    d = 5.656854 - 12 * s
    r = 1 / shape
    q0 = -7.388e-5 + r * (2.4511e-4 + r * 2.424e-4)
    q0 = r * (0.04166669 + r * (0.02083148 + r * (0.00801191 + r * (0.00144121 + r * q0))))
    if shape <= 3.686:
        b, sigma, c = 0.463 + s + 0.178 * s2, 1.235, 0.195 / s - 0.079 + 0.16 * s
    elif shape <= 13.022:
        b, sigma, c = 1.654 + 0.0076 * s2, 1.68 / s + 0.275, 0.062 / s + 0.024
    else:
        b, sigma, c = 1.77, 0.75, 0.1515 / s

    def log_quotient(t: float) -> float:
        """The log of the density of t over the normal density."""
        v = t / (s + s)
        if v > 0.25 or v < -0.25:
            return q0 - s * t + 0.25 * t * t + (s2 + s2) * log(1.0 + v)
        series = -0.1662921 + v * (0.1423657 + v * (-0.1367177 + v * 0.1233795))
        series = 0.3333333 + v * (-0.250003 + v * (0.2000062 + v * series))
        return q0 + 0.5 * t * t * series * v

    def from_laplace_hat() -> float:
        while True:
            e = _standard_exponential(stream)
            u = 2.0 * stream.uniform() - 1.0
            t = b - sigma * e if u < 0.0 else b + sigma * e
            if t < -0.71874483771719:
                continue
            q = log_quotient(t)
            if q > 0.0 and c * abs(u) <= expm1(q) * exp(e - 0.5 * t * t):
                return t

    while True:
        t = stream.normal()
        if t < 0.0:
            u = stream.uniform()
            if d * u > t * t * t and (t <= -2.0 * s or log(1.0 - u) > log_quotient(t)):
                t = from_laplace_hat()
        x = s + 0.5 * t
        yield scale * (x * x)


def _beta_bb(stream: Stream, a: float, b: float) -> Iterator[float]:
    """Algorithm BB, for a, b > 1, of Cheng (1978), Communications of the ACM 21, 317-322."""
    small, large = (a, b) if a <= b else (b, a)
    total = a + b
    spread = sqrt((total - 2.0) / (2.0 * small * large - total))
    slope = small + 1.0 / spread if spread else inf
    while True:
        u1, u2 = stream.uniform(), stream.uniform()
        v = spread * log(u1 / (1.0 - u1))
        w = small * exp(v)
        z = u1 * u1 * u2
        r = slope * v - _LOG_4
        s = small + r - w
        if (
            s + _ONE_PLUS_LOG_5 >= 5.0 * z
            or s > (t := log(z))
            or not r + total * log(total / (large + w)) < t  # r is NaN if a * b overflowed
        ):
            yield (w if a <= b else large) / (large + w)


def _beta_bc(stream: Stream, a: float, b: float) -> Iterator[float]:
    """Algorithm BC, for a <= 1 or b <= 1, of the same paper."""
    small, large = (a, b) if a <= b else (b, a)
    total = a + b
    spread = 1 / small
    delta = 1 + large - small
    k1 = delta * (0.0138889 + 0.0416667 * small) / (large * spread - 0.777778)
    k2 = 0.25 + (0.5 + 0.25 / delta) * small
    while True:
        u1, u2 = stream.uniform(), stream.uniform()
        y = u1 * u2
        z = u1 * y
        if (0.25 * u2 + z - y >= k1) if u1 < 0.5 else (z >= k2):
            continue
        # Tiny shapes overflow w and underflow the ratio.
        v = spread * log(u1 / (1 - u1))
        w = min(large * exp(v), _LARGEST) if v <= _LOG_LARGEST else _LARGEST
        ratio = total / (small + w)
        log_ratio = log(ratio) if ratio else -inf
        if (u1 >= 0.5 and z <= 0.25) or total * (log_ratio + v) - _LOG_4 >= log(z):
            yield (small if a <= b else w) / (small + w)
