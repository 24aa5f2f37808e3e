"""Compares every operator and built-in function with pocl's, for types such as int or float4.

Integer results must be equal. Each floating-point function may differ by twice the error that
OpenCL 1.2 allows, since both implementations may have that error.
"""

import re
import sys

import numpy as np
from devices import build, queue_on, run

ITEMS = 768
INTEGERS = {
    "char": np.int8,
    "uchar": np.uint8,
    "short": np.int16,
    "ushort": np.uint16,
    "int": np.int32,
    "uint": np.uint32,
    "long": np.int64,
    "ulong": np.uint64,
}
TYPES = INTEGERS | {"float": np.float32, "double": np.float64}
ROUNDINGS = ("", "_rte", "_rtp", "_rtn")
COMPARISONS = [f"TO_T(a {operator} b)" for operator in ("<", "<=", ">", ">=", "==", "!=")]

# U is the unsigned type, which makes overflow defined. The divisor is never 0 or -1.
INTEGER_EXPRESSIONS = [
    *(f"TO_T(TO_U(a) {operator} TO_U(b))" for operator in "+-*&|^"),
    *[
        "~a",
        "a << (b & (T)7)",
        "a >> (b & (T)7)",
        "a / DIVISOR",
        "a % DIVISOR",
        "a / (T)7",
        "a % (T)10",
    ],
    *(f"{name}(a)" for name in ("clz", "popcount")),
    *(
        f"{name}(a, b)"
        for name in ["add_sat", "sub_sat", "hadd", "rhadd", "min", "max", "mul_hi", "rotate"]
    ),
    *(f"{name}(a, b, c)" for name in ("mad_sat", "bitselect", "select")),
    *(
        "TO_T(abs(a))",
        "TO_T(abs_diff(a, b))",
        "clamp(a, min(b, c), max(b, c))",
        "TO_T(!a || b && c)",
    ),
    "TO_T(mad_hi(TO_U(a), TO_U(b), TO_U(c)))",
    *COMPARISONS,
]
ULPS = {
    0: "a+b a-b a*b -a fabs(a) ceil(a) floor(a) trunc(a) rint(a) round(a) copysign(a,b) fma(a,b,c) "
    "fmin(a,b) fmax(a,b) fdim(a,b) maxmag(a,b) minmag(a,b) nextafter(a,b) logb(a) fmod(a,b) "
    "remainder(a,b) ldexp(a,SMALL) frexp(a,&n) modf(a,&t) fract(a,&t) sign(a) step(a,b) "
    "bitselect(a,b,c) TO_T(isnan(a)) TO_T(isinf(a)) TO_T(isfinite(a)) TO_T(isnormal(a)) "
    "TO_T(signbit(a)) TO_T(isordered(a,b)) TO_T(islessgreater(a,b))",
    2: "cbrt(a) rsqrt(a) log1p(a) degrees(a) radians(a)",
    3: "a/b sqrt(a) exp(a) exp2(a) exp10(a) expm1(a) log(a) log2(a) log10(a)",
    4: "sin(a) cos(a) sinpi(a) cospi(a) asin(a) acos(a) sinh(a) cosh(a) asinh(a) acosh(a) "
    "hypot(a,b) sincos(a,&t)",
    6: "tan(a) tanh(a) atan(a) atanh(a) asinpi(a) acospi(a) atanpi(a) atan2(a,b) atan2pi(a,b) "
    "tanpi(a)",
    16: "pow(a,b) powr(a,b) pown(a,SMALL) rootn(a,SMALL) erf(a) erfc(a)",
}


def conversions(scalar, width):
    """Each goes to another type and back. Only defined conversions are used."""
    for other in INTEGERS:
        if scalar in INTEGERS:
            yield f"TO_T(convert_{other}{width}(a))"
            yield f"TO_T(convert_{other}{width}_sat(a))"
        else:
            for rounding in ROUNDINGS:
                yield f"TO_T(convert_{other}{width}_sat{rounding}(ORDINARY(a)))"
    for other in ("float", "double"):
        for rounding in ("", "_rtz", "_rtp", "_rtn"):
            saturation = "_sat" if scalar in INTEGERS else ""
            there = f"convert_{other}{width}{rounding}(HALVED(a))"
            yield f"convert_{scalar}{width}{saturation}({there})"


def expressions_of(scalar, width):
    found = dict.fromkeys(conversions(scalar, width), 0)
    if scalar in ("int", "uint"):
        found |= dict.fromkeys(("mul24(a >> 17, b >> 17)", "mad24(a >> 17, b >> 17, c >> 2)"), 0)
    if scalar in INTEGERS:
        return found | dict.fromkeys(INTEGER_EXPRESSIONS, 0)
    found |= {name: ulps for ulps, names in ULPS.items() for name in names.split()}
    found |= dict.fromkeys(COMPARISONS, 0)
    if scalar == "float":  # the native functions have no required accuracy
        for name in [
            "sin",
            "cos",
            "tan",
            "exp",
            "exp2",
            "exp10",
            "log",
            "log2",
            "log10",
            "sqrt",
            "rsqrt",
            "recip",
        ]:
            found[f"NATIVE({name}, fmin(fabs(ORDINARY(a)), 0.25f) + 0.25f)"] = 16
    return found


def source_of(scalar, width, expressions):
    unsigned = "u" + scalar.removeprefix("u") if scalar in INTEGERS else scalar
    load = f"vload{width}(i, {{}})" if width else "{}[i]"
    store = f"vstore{width}(r, at, out)" if width else "out[at] = r"
    statements = (
        f"r = {each}; at = {k * ITEMS} + i; {store};" for k, each in enumerate(expressions)
    )
    return f"""
        #pragma OPENCL FP_CONTRACT OFF
        typedef {scalar}{width} T;
        #define TO_T convert_{scalar}{width}
        #define TO_U convert_{unsigned}{width}
        #define DIVISOR ((b | (T)4) & ~(T)2)
        #define SMALL ((int{width})((int)(i % 11) - 5))
        #define ORDINARY(x) (fabs(x) < 1e9f ? x : (T)1)
        #define HALVED(x) ({"x >> 1" if scalar in INTEGERS else "x"})
        #ifdef REFERENCE
        #define recip(x) (1 / (x))
        #define NATIVE(name, x) name(x)
        #else
        #define NATIVE(name, x) native_##name(x)
        #endif
        kernel void every(global {scalar}* out, global {scalar}* x,
                          global {scalar}* y, global {scalar}* z) {{
          size_t at, i = get_global_id(0);
          T r, t, a = {load.format("x")}, b = {load.format("y")}, c = {load.format("z")};
          int{width} n;
          {chr(10).join(statements)}
        }}"""


def operands(dtype, count, random):
    """A quarter are special values, and the others have all magnitudes."""
    if np.issubdtype(dtype, np.integer):
        limits = np.iinfo(dtype)
        special = np.array([0, 1, 2, limits.max, limits.max - 1, limits.min, limits.min + 1], dtype)
        values = random.integers(limits.min, limits.max, count, dtype, endpoint=True)
        values >>= (random.integers(0, limits.bits, count) * (random.random(count) < 0.5)).astype(
            dtype
        )
    else:
        special = np.array([0, -0.0, 1, -1, 0.5, 2.5, -3.5, 255.5, np.inf, -np.inf, np.nan], dtype)
        values = (random.standard_normal(count) * 4.0 ** random.integers(-8, 8, count)).astype(
            dtype
        )
    return np.where(random.random(count) < 0.25, random.choice(special, count), values)


def differences(ours, theirs, ulps):
    if np.issubdtype(ours.dtype, np.integer):
        return ours != theirs
    with np.errstate(all="ignore"):
        close = np.abs(ours - theirs) <= 2 * ulps * np.spacing(np.abs(theirs))
    if ulps > 0 and ours.dtype == np.float32:  # the device does not claim subnormal floats
        close |= (ours == 0) & (np.abs(theirs) < np.finfo(np.float32).tiny)
    return ~((ours == theirs) | close | (np.isnan(ours) & np.isnan(theirs)))


def check(name, queues):
    scalar, width = re.fullmatch(r"([a-z]+)(\d*)", name).groups()
    expressions = expressions_of(scalar, width)
    count = ITEMS * int(width or 1)
    random = np.random.default_rng(list(name.encode()))
    inputs = [operands(TYPES[scalar], count, random) for _ in range(3)]
    if (
        width and scalar not in INTEGERS
    ):  # in pocl 3.1, one infinity spoils the sines of a whole vector
        inputs = [np.where(np.isfinite(each), each, 2) for each in inputs]
    empty = np.zeros((len(expressions), count), TYPES[scalar])
    source = source_of(scalar, width, expressions)
    ours, theirs = (
        run(build(queue, source, options).every, queue, ((ITEMS,), (64,)), empty, *inputs)[0]
        for queue, options in zip(queues, ((), ("-DREFERENCE",)), strict=True)
    )
    failures = 0
    for k, (expression, ulps) in enumerate(expressions.items()):
        wrong = np.flatnonzero(differences(ours[k], theirs[k], ulps))
        if wrong.size:
            failures += 1
            i = wrong[0]
            print(
                f"{name} {expression}: {wrong.size} differ, as for {[each[i] for each in inputs]}:",
                ours[k][i],
                theirs[k][i],
            )
    print(f"{name}: {len(expressions) - failures} of {len(expressions)} expressions agree")
    return failures


if __name__ == "__main__":
    both = queue_on("rc1000"), queue_on("Portable")
    sys.exit(sum(check(name, both) for name in sys.argv[1:]) > 0)
