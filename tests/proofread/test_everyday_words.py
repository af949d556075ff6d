"""A word changes how an equality is read only when it is about that equality."""

import pytest

from workbook.proofread.document import proofread

MATRIX = r"\begin{pmatrix}1&2\\3&4\end{pmatrix}"
# Each has one slip, beside a word that could be taken for an excuse.
SLIPS = [
    r"The classifier makes five mistakes, so the accuracy is $45/50 = 0.8$.",
    r"The perceptron's mistake bound is $(4/2)^2 = 8$.",
    r"The model fails on five samples, so the accuracy is $45/50 = 0.8$.",
    r"A part fails with probability $1 - 0.9^2 = 0.29$.",
    r"If it fails twice, we wait $2 \times 30 = 90$ seconds.",
    r"Three predictions are wrong, so the error rate is $3/20 = 0.25$.",
    r"Ten images were labelled incorrectly, which leaves $80 - 10 = 60$.",
    r"It picks the wrong class with probability $1 - 0.7 = 0.4$.",
    r"When the null hypothesis is false, the power is $1 - 0.2 = 0.7$.",
    r"A quiz has ten true or false questions, so there are $2^{10} = 1042$ ways to answer.",
    r"It is impossible to list all $26^3 = 17756$ codes by hand.",
    r"In the birthday paradox there are $23 \times 22/2 = 235$ pairs.",
    r"A page has one typo on average, so 3 chapters have $3 \times 12 = 38$.",
    r"The two raters are inconsistent on $40 - 31 = 11$ items.",
    r"The system has no solution, since $D = 2 \times 3 - 1 \times 6 = 1$.",
    r"A student gets 8 of 10 right, a score of $8/10 = 0.6$.",
    r"Doubling the batch would mean $2 \times 64 = 182$ samples a step.",
    r"The pump does not work on $30 - 26 = 6$ days.",
    r"The typical error is $\sqrt{16} = 8$.",
    r"Find the error of the fit: $5 - 3.5 = 2.5$.",
    r"We concatenate the features, which gives $3 \times 4 + 2 = 15$ columns.",
    r"The bias is broadcast, so the layer has $10 \times 4 + 4 = 48$ weights.",
    r"It takes $2 \times 30 \times 40 = 2600$ floating-point operations.",
    r"In single precision the weights take $4 \times 250 = 1200$ bytes.",
    r"To avoid overflow we subtract the largest score: $12 - 9 = 4$.",
    r"The localization loss is $0.5 \times 4 = 3$.",
    r"With a saturating activation the input is $2 \times 3 + 1 = 9$.",
    r"A tropical storm brings $3 \times 40 = 140$ mm of rain.",
    r"The unsigned area is $2 + 3 = 6$.",
    r"In binary classification with classes of sizes 10 and 11, there are $10 + 11 = 101$ samples.",
    r"A binary tree has $10 + 10 = 100$ leaves.",
    r"A triangle with base 8 has sides that add up to $5 + 4 = 11$.",
    r"The wall-clock time is $9 + 5 = 2$ minutes.",
    r"Demographic parity compares $30 + 12 = 44$ people.",
    r"A 3-hour exam has $4 \times 5 = 23$ questions.",
    r"The second logit is $z_2$. The sum is $3 + 4 = 9$.",
    r"Call it $f_2$. Let $f(x) = x^3$. Then $f'(x) = 2x^2$.",
    r"For the XOR problem let $f(x) = x^3$. Then $f'(x) = 2x^2$.",
    r"The nearest neighbour is at $3 + 4 = 10$.",
    r"The estimated standard error is $\sqrt{0.25/100} \approx 0.08$.",
    r"The covariance comes later. Recall that $(AB)^T = A^TB^T$.",
    r"To find the projection, use $(AB)^T = A^TB^T$.",
    rf"ReLU acts element-wise. First, ${MATRIX}{MATRIX} = \begin{{pmatrix}}7&10\\15&23\end{{pmatrix}}$.",
    "The model makes few mistakes.\n\n| $x$ | $y = 2x$ |\n|---|---|\n| 1 | 2 |\n| 2 | 4 |\n| 3 | 7 |\n| 4 | 8 |",
    "We count the mistakes of each model:\n\n- The first has $3 + 4 = 8$.",
    r"If we make a mistake, the update is $1 + 0.5 \times 2 = 3$.",
    r"The probability that the answer is wrong is $1 - 0.8 = 0.3$.",
    r"The outcome is binary, with $10 + 11 = 101$ samples.",
    r"计算错误率：$5/50 = 0.2$。",
    r"用行列式判断是否可逆：$3\times 2-1\times 4=5$。",
    r"模型有 5 个样本分类错误，准确率为 $45/50 = 0.8$。",
    r"第一类错误的概率是 $1 - 0.95 = 0.5$。",
    r"不可能事件的概率为零，其余的概率为 $0.3 + 0.7 = 0.9$。",
    r"有 3 个预测不正确，所以还剩 $20 - 3 = 16$ 个。",
    r"原假设不成立时，功效为 $1 - 0.2 = 0.7$。",
    r"偏置经过广播，共有 $10 \times 4 + 4 = 48$ 个参数。",
    r"浮点运算次数为 $2 \times 30 \times 40 = 2600$。",
    r"为防止溢出，先减去最大值：$12 - 9 = 4$。",
    r"特征 2 的取值之和为 $3 + 4 = 9$。",
    r"数据规模 10 万，分为 $3 + 4 = 17$ 组。",
    r"约束条件共有 $3 + 4 = 10$ 个。",
    r"标准误的估计为 $\sqrt{0.25/100} \approx 0.08$。",
]
# Each is false on purpose, or true in the arithmetic that its text names.
MEANT = [
    r"It is tempting to write $\sqrt{9 + 16} = 3 + 4$.",
    r"It would be a mistake to conclude that $2^3 \cdot 2^4 = 2^{12}$.",
    r"One might wrongly compute $-3^2 = 9$.",
    r"Tom found $3 \times 4 = 7$. His answer is wrong.",
    r"Tom found $3 \times 4 = 7$. He made a mistake.",
    r"Tom found $3 \times 4 = 7$. Where did he go wrong?",
    r"What is wrong with $3 \times 4 = 7$ here?",
    r"The claim $2 + 2 = 5$ is plainly false.",
    r"The equation 2 + 2 = 5 is false.",
    r"The check $2 \cdot 3 + 1 = 8$ fails.",
    r"We would need $2 \cdot 3 + 1 = 8$, which is impossible.",
    r"We get $2 \cdot 3 + 1 = 8$, which does not hold.",
    r"That would mean $2 \cdot 3 + 1 = 8$.",
    r"Then $2 \cdot 3 + 1 = 8$, so 3 is not a solution.",
    r"Wrong: $1/2 + 1/3 = 2/5$.",
    r"$1/2 + 1/3 = 2/5$ (incorrect)",
    r"Here is an incorrect calculation. $1/2 + 1/3 = 2/5$.",
    r"The book has a typo: $6 \times 7 = 24$.",
    r"Find the mistake in $6 \times 7 = 24$.",
    r"Decide whether $6 \times 7 = 24$ is true or false.",
    "Which of these are false?\n\n- $2 + 2 = 4$\n- $3 + 3 = 6$\n- $4 + 4 = 9$",
    r"In binary arithmetic, $10 + 11 = 101$.",
    r"Working in base 8, $5 + 4 = 11$.",
    r"An unsigned byte overflows: $200 + 100 = 44$.",
    r"With saturating addition, $200 + 100 = 255$.",
    r"In double precision, $(10^{16} + 1) - 10^{16} = 0$.",
    r"For strings, + is concatenation: $12 + 34 = 1234$.",
    r"In the tropical semiring, $3 + 5 = 3$.",
    r"In $Z_7$, $5 + 4 = 2$.",
    r"On a 24-hour clock, $20 + 7 = 3$.",
    r"Let $A$ and $B$ be diagonal. Then $(AB)^T = A^TB^T$.",
    r"For symmetric $A$, $(AB)^T = B^TA$.",
    r"To the nearest ten, $23 \times 4 = 90$.",
    r"Using the unrounded mean, $5.3/1.2 = 4.27$.",
    r"The quadratic approximation gives $2\arcsin(1) \approx 2$.",
    r"判断对错：$3 \times 4 = 7$。",
    r"判断下列等式是否成立：$3 \times 4 = 7$。",
    r"小明算出 $3 \times 4 = 7$，这是错误的。",
    r"$3 \times 4 = 7$ 显然不成立。",
    r"常见错误是写成 $-3^2 = 9$。",
    r"代入得 $2 \times 3 + 1 = 8$，这不可能。",
    r"在特征为 2 的域中，$1 + 1 = 0$。",
]


@pytest.mark.parametrize("text", SLIPS)
def test_an_everyday_word_hides_no_slip(text):
    assert len(proofread(text, ".md").findings) == 1


@pytest.mark.parametrize("text", MEANT)
def test_a_line_that_only_its_words_excuse_is_neither_faulted_nor_counted(text):
    result = proofread(text, ".md")
    assert not result.findings
    assert result.unchecked
