"""Tails and critical values of Student's t, Fisher's F and the normal distribution."""

from fractions import Fraction
from functools import lru_cache

from reference.real import from_mpf, precise, to_mpf


def f_tail(f: Fraction, df_model: int, df: int) -> Fraction:
    """The chance of an F above f."""
    if f <= 0:
        return Fraction(1)
    return _incomplete_beta(Fraction(df, 2), Fraction(df_model, 2), df / (df + df_model * f))


def t_tails(t: Fraction, df: int) -> Fraction:
    """The chance of a t further from zero than this one."""
    return f_tail(t * t, 1, df)


def normal_tails(z: Fraction) -> Fraction:
    context = precise()
    return from_mpf(context.erfc(to_mpf(min(abs(z), Fraction(100))) / context.sqrt(2)))


@lru_cache(maxsize=64)
def normal_critical(level: Fraction) -> Fraction:
    """The z for which the interval from −z to z has this chance."""
    context = precise()
    return from_mpf(context.sqrt(2) * context.erfinv(to_mpf(level)))


@lru_cache(maxsize=64)
def t_critical(level: Fraction, df: int) -> Fraction:
    """The t for which the interval from −t to t has this chance."""
    context = precise()
    half = context.mpf(df) / 2
    peak = 1 / (context.sqrt(df) * context.beta(half, 0.5))
    # The tail is convex and the normal value lies below the root, so Newton cannot overshoot.
    t = to_mpf(normal_critical(level))
    while True:
        density = peak * (1 + t * t / df) ** (-half - 0.5)
        step = to_mpf(t_tails(from_mpf(t), df) - (1 - level)) / (2 * density)
        t += step
        if abs(step) <= t * 1e-25:
            return from_mpf(t)


@lru_cache(maxsize=1024)
def _incomplete_beta(a: Fraction, b: Fraction, x: Fraction) -> Fraction:
    """Regularised. `mpmath.betainc` sums an alternating series that fails when a is large."""
    context = precise()
    p, q, u, v = to_mpf(a), to_mpf(b), to_mpf(x), to_mpf(1 - x)
    front = u**p * v**q / context.beta(p, q)
    if front < context.mpf("1e-340") and x < a / (a + b):
        return Fraction(0)
    if x < Fraction(1, 2):
        return from_mpf(front / p * context.hyp2f1(p + q, 1, p + 1, u, maxterms=10**6))
    # Subtracting from one cancels as many digits as the tail has leading zeros.
    with context.extraprec(max(0, -context.mag(front)) + 30):
        p, q, u, v = to_mpf(a), to_mpf(b), to_mpf(x), to_mpf(1 - x)
        series = context.hyp2f1(p + q, 1, q + 1, v, maxterms=10**6)
        return from_mpf(1 - u**p * v**q / context.beta(p, q) / q * series)
