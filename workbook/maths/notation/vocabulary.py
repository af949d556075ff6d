"""The letters and function names that formulas may use."""

_GREEK = """
    αalpha βbeta γgamma δdelta εepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho σsigma τtau
    υupsilon φphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega
"""
GREEK = {entry[1:]: entry[0] for entry in _GREEK.split()}

TRIGONOMETRIC = frozenset({"sin", "cos", "tan", "cot", "sec", "csc"})
HYPERBOLIC = frozenset({"sinh", "cosh", "tanh", "coth", "sech", "csch"})
INVERSES = {
    **{name: f"arc{name}" for name in sorted(TRIGONOMETRIC)},
    **{name: f"ar{name}" for name in ("sinh", "cosh", "tanh")},
}
# Each function's top and bottom. None is 1.
RATIOS = {
    "tan": ("sin", "cos"),
    "cot": ("cos", "sin"),
    "tanh": ("sinh", "cosh"),
    "sec": (None, "cos"),
    "csc": (None, "sin"),
}
# These have a value at every number from 1 up, and at none between −1 and 1.
FROM_ONE = frozenset({"arcosh", "arcsec", "arccsc"})
# These take a bare argument, as in `sin 2x`.
OPERATOR_LIKE = TRIGONOMETRIC | HYPERBOLIC | {*INVERSES.values(), "ln", "lg", "log", "det"}

_MANY = 1000
# Each function, with the least and the most arguments that it takes.
FUNCTIONS = {
    **dict.fromkeys([*OPERATOR_LIKE, "exp", "sqrt", "cbrt", "abs", "sign", "floor", "ceil", "factorial"], (1, 1)),
    **dict.fromkeys(["log", "norm"], (1, 2)),
    **dict.fromkeys(["root", "binom"], (2, 2)),
    **dict.fromkeys(["max", "min", "diag"], (1, _MANY)),
}
# Books and instructors also use these words as names, so the parser reads them so. `as_calls` makes functions of them.
WORD_FUNCTIONS = {
    **dict.fromkeys(["sigmoid", "relu", "softmax", "sum", "mean", "median", "tr"], (1, 1)),
    **dict.fromkeys(["argmax", "argmin"], (1, _MANY)),
    **dict.fromkeys(["round", "variance", "std"], (1, 2)),
    **dict.fromkeys(["row", "col"], (2, 2)),
}
LOGARITHMS = frozenset({"ln", "lg", "log"})
# These make one number of all the entries of a lone argument.
OF_ALL_ENTRIES = frozenset({"sum", "mean", "median", "variance", "std", "max", "min", "argmax", "argmin"})
# Any function of a number acts on each entry of a vector. Only these do on a matrix, as e^A means something else.
OF_ANY_MATRIX = frozenset({"sigmoid", "relu", "tanh", "sign", "round", "floor", "ceil"})

SPELLINGS = {
    **{f"a{name}": inverse for name, inverse in INVERSES.items()},
    **{f"arc{name}": INVERSES[name] for name in ("sinh", "cosh", "tanh")},
    "sgn": "sign",
    **{"tg": "tan", "ctg": "cot", "cotg": "cot", "cotan": "cot", "arctg": "arctan", "arcctg": "arccot"},
    **{"cosec": "csc", "cosech": "csch", "arccosec": "arccsc"},
    "varepsilon": "epsilon",
    "vartheta": "theta",
    "varphi": "phi",
    "infty": "inf",
}

# Functions that a user may expect. Unless they are refused, they pass for constants or for products of letters.
UNSUPPORTED = frozenset(
    {"erf", "erfc", "relu", "sigmoid", "softplus", "softmax", "logit", "sinc", "log1p", "exp2", "expm1"}
    | {prefix + name for prefix in ("a", "ar", "arc") for name in ("coth", "sech", "csch")}
)

SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱʲᵏᵐˣᵀ", "0123456789+-()nijkmxT", strict=True))
SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₘₙₜₓₐ", "0123456789+-ijkmntxa", strict=True))
COMBINING = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "vec": "\u20d7"}
