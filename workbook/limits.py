"""Every limit on input. Each is well above what a course needs, and past it the refusal is quick."""

FORMULA_CHARACTERS = 20_000
NESTING = 64
NUMBER_DIGITS = 400
DECIMALS = 15
DERIVATIVE_ORDER = 6
VARIABLES = 20
SAMPLES_BY_HAND = 200
FEATURES_BY_HAND = 12
STEPS = 100_000
EXERCISES = 500
VARIANTS = 10_000
SPEC_BYTES = 5_000_000

# What the judge spends on one side of an equality before it answers "unknown".
JUDGE_OPERATIONS = 200_000
JUDGE_BITS = 100_000
