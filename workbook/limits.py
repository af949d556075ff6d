"""Every limit on input. Each is well above what a course needs, and past it the refusal is quick."""

FORMULA_CHARACTERS = 20_000
NESTING = 64
NUMBER_DIGITS = 400
DECIMALS = 15
VALUE_EXPONENT = 10_000
DERIVATIVE_ORDER = 6
# Numbers, letters and operations in all the lines that work one derivative.
DERIVATIVE_WORKING = 30_000
VARIABLES = 20
SAMPLES_BY_HAND = 200
FEATURES_BY_HAND = 12
LABEL_CHARACTERS = 60
# The classes of a table, or the values of one of its features.
CATEGORIES = 20
# In a numerator or a denominator of a point whose neighbours are sought.
COORDINATE_DIGITS = 9
STEPS = 100_000
EXERCISES = 500
VARIANTS = 10_000
PRACTICE_VARIANTS = 200
# Exercises × variants.
EXERCISES_IN_ALL = 200_000
SEED = 10**20
POINTS = 10_000
SPACE_CENTIMETRES = 22
SPEC_BYTES = 1_000_000
MARKDOWN_CHARACTERS = 20_000
# PHP takes uploads of 2 MB unless it is set otherwise. A larger quiz is split.
MOODLE_FILE_BYTES = 2_000_000
PICTURE_BYTES = 10_000_000
PICTURE_PIXELS = 50_000_000
LIST_DEPTH = 4
# Commands and braces in one of an instructor's own formulas.
OWN_FORMULA_COMMANDS = 800
# A title, a section's title, a course or a date.
HEADING_CHARACTERS = 2_000

# A roster, a data set or a table of responses. Its empty rows and cells count, and a workbook is a ZIP file.
TABLE_BYTES = 100_000_000
TABLE_UNZIPPED_BYTES = 500_000_000
TABLE_ROWS = 2_000_000
TABLE_CELLS = 25_000_000

# What the judge spends on one side of an equality before it answers "unknown".
JUDGE_OPERATIONS = 200_000
JUDGE_BITS = 100_000

# A descent stops at a value past 10 to this power.
DESCENT_EXPONENT = 300
# Steps × weights × the gradients that one step combines.
DESCENT_ENTRIES = 1_000_000
# A run that amplifies rounding errors is repeated with more digits, up to this many, and this many digits × steps.
DESCENT_DIGITS = 4_000
DESCENT_DIGIT_STEPS = 4_000_000
OPTIMISER_STEPS = 1_000
NEWTON_VARIABLES = 4
LOGISTIC_STEPS = 100
LOGISTIC_ENTRIES = 5_000

# How far the checker looks for the end of a displayed formula.
DISPLAY_CHARACTERS = 200_000
DOCUMENT_BYTES = 20_000_000
NOTEBOOK_BYTES = 100_000_000
PDF_PAGES = 10_000
# A page with more characters, or more lines and small shapes, is counted as not read.
PDF_PAGE_CHARACTERS = 30_000
PDF_PAGE_MARKS = 3_000
# A document that is a zip, and what is unpacked of it. Its pictures stay packed.
ZIP_BYTES = 500_000_000
UNZIPPED_BYTES = 100_000_000
INCLUDE_DEPTH = 32
# Expansions in a row that get no further in the text, and the characters that a file's macros may yield in all:
# this many, and this many more for each of its own.
MACRO_STEPS = 1_000
MACRO_CHARACTERS = 200_000
MACRO_GROWTH = 10
# The largest formula, in numbers, letters and operations, whose derivative is worked out as the cure for a slip.
CURE_NODES = 150

# The degree that a formula reaches when it is multiplied out by hand, for first principles or stationary points.
DEGREE_BY_HAND = 24
# Numbers, letters and operations in such a formula, and in the difference quotient that it leads to.
LETTERS_BY_HAND = 5
FORMULA_BY_HAND = 80
QUOTIENT_BY_HAND = 600
# The terms that a product of vectors and matrices multiplies out to.
TERMS_BY_HAND = 25
# A count in a Poisson sample.
POISSON_COUNT = 1_000
RATES_COMPARED = 6
STEPS_COMPARED = 30

# A matrix's rows or columns, the matrices of one exercise, the operations on them, and a power of one.
MATRIX_SIDE = 8
MATRICES = 12
# A linear system's equations or unknowns, the side of a matrix whose eigenvalues are found, and the features in PCA.
SYSTEM_SIDE = 6
EIGEN_SIDE = 3
PCA_FEATURES = 4
MATRIX_OPERATIONS = 40
MATRIX_POWER = 20
VECTOR_ENTRIES = 50
NORM_ORDER = 20
SHAPE_SIDE = 10**12

# A network's layers, the units in one, and the size of a sum that enters a sigmoid, tanh or softmax.
NETWORK_LAYERS = 4
NETWORK_UNITS = 5
NETWORK_SUM = 50
# The rows or columns of a convolution's padded input, of its kernel, and of attention's matrices.
CONVOLUTION_SIDE = 10
KERNEL_SIDE = 5
ATTENTION_SIDE = 5

# Fitting a data set. No value that is typed or generated passes 10 to the power FIT_EXPONENT.
FIT_WEIGHTS = 60
FIT_DEGREE = 20
FIT_EXPONENT = 50
MODELS = 8
CURVE_SAMPLES = 100_000
# The bits in one row of a model's columns, and in all its rows.
FIT_BITS = 16_000
FIT_ROW_BITS = 400_000_000
# A descent's steps, and its epochs × rows × weights.
FIT_STEPS = 2_000_000
FIT_DESCENT_ENTRIES = 5_000_000_000

# A student's name and id together, and the answers.json that a reprint reads.
STUDENT_CHARACTERS = 200
ANSWERS_BYTES = 500_000_000
# The sheets that keep their tags when they are joined. More are joined without.
TAGGED_JOIN_BYTES = 50_000_000

# An instructor's own question: its values, formulas or conditions, and a formula's numbers, letters and operations.
OWN_NAMES = 40
OWN_FORMULA_NODES = 400
OWN_OPTIONS = 12
RUBRIC_LINES = 20
# Draws tried against its conditions, and those draws × the numbers, letters and operations that each one evaluates.
OWN_DRAWS = 10_000
OWN_DRAW_NODES = 300_000
# The variants whose filled-in texts `check` reads.
OWN_DRAWS_CHECKED = 100

# Points to separate or cluster by hand, their coordinates, and the digits of those over a common denominator.
POINTS_BY_HAND = 20
COORDINATES_BY_HAND = 4
POINT_DIGITS = 12
PERCEPTRON_VISITS = 300
BOOSTING_ROUNDS = 6
CLUSTERS = 5
CLUSTER_ROUNDS = 10

# A softmax's classes and the size of a logit, and the samples of a ROC curve.
SOFTMAX_CLASSES = 20
LOGIT = 1_000
ROC_SAMPLES = 50

# The lines of working among which a student looks for a slip.
SLIP_LINES = 30

# One of a student's answers, and the rows in a table of them.
RESPONSE_CHARACTERS = 4_000
RESPONSE_ROWS = 20_000
# The file that a form saves.
SAVED_BYTES = 1_000_000
