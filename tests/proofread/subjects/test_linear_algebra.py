"""Row reductions, eigenvalues, inner products and complex numbers, as books write them."""

import re

import pytest

from workbook.proofread.document import proofread


def checked(line):
    """Checks a line in which [[1 2; 3 4]] is short for a matrix."""

    def spelled(found):
        rows = (" & ".join(row.split()) for row in found[1].split(";"))
        return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"

    return proofread(re.sub(r"\[\[(.*?)\]\]", spelled, line), "md")


# Each line has @ for the value under test, with the right value and a wrong one.
STEPS = [
    (r"$$[[1 2; 3 10]] \xrightarrow{R_2-3R_1} [[1 2; 0 @]]$$", "4", "7"),
    (r"$$[[1 2; 3 10]] \xrightarrow{R_2 \to R_2-3R_1} [[1 2; 0 @]]$$", "4", "7"),
    (r"$$[[1 2; 3 10]] \xrightarrow{R_2-3R_1 \to R_2} [[1 2; 0 @]]$$", "4", "7"),
    (r"$$[[1 2; 3 10]] \overset{r_2-3r_1}{\sim} [[1 2; 0 @]]$$", "4", "7"),
    (r"$$[[1 2; 3 10]] \stackrel{-3\rho_1+\rho_2}{\longrightarrow} [[1 2; 0 @]]$$", "4", "7"),
    (r"$$[[1 2; 3 10]] \xrightarrow{c_2-2c_1} [[1 0; 3 @]]$$", "4", "7"),
    (r"$$[[1 2; 3 10]] \xrightarrow{r_1 \leftrightarrow r_2} [[3 @; 1 2]]$$", "10", "-10"),
    (r"$$[[2 6; 3 10]] \xrightarrow{r_1 \div 2} [[1 @; 3 10]]$$", "3", "6"),
    (r"$$[[1 2; 3 10; 2 1]] \xrightarrow[r_3-2r_1]{r_2-3r_1} [[1 2; 0 4; 0 @]]$$", "-3", "3"),
    (r"$$[[1 2; 3 10; 2 1]] \xrightarrow{\substack{R_2-3R_1 \\ R_3-2R_1}} [[1 2; 0 4; 0 @]]$$", "-3", "3"),
    (r"$$[[1 3; -1 3]] \begin{matrix} \\ +R_1 \end{matrix} \rightsquigarrow [[1 3; 0 @]]$$", "6", "5"),
    (r"$$[[1 2 3; 2 5 9; 3 7 12]] \sim [[1 2 3; 0 1 3; 0 1 @]]$$", "3", "4"),
    (r"$$[[1 i; i 3]] \xrightarrow{R_2-iR_1} [[1 i; 0 @]]$$", "4", "2"),
    (
        r"$$\left[\begin{array}{cc|c} 1&1&3 \\ 2&5&9 \end{array}\right] \xrightarrow{R_2=R_2-2R_1}"
        r"\left[\begin{array}{*{2}{c}|c} 1&1&3 \\ 0&3&@ \end{array}\right]$$",
        "3",
        "6",
    ),
]
VALUES = [
    (r"$\langle 1,2,3\rangle \cdot \langle 4,0,-1\rangle = @$", "1", "7"),
    (r"$\langle (1,2), (3,4) \rangle = @$", "11", "10"),
    (r"Let $A = [[1 2; 3 4]]$. Then $\operatorname{tr}(A) = @$.", "5", "6"),
    (r"Let $A = [[1 2; 2 4]]$. Then $\operatorname{rank} A = @$.", "1", "2"),
    (r"Let $A = [[1 2; 3 4]]$. Then $A - 2\mathbf{I} = [[-1 2; 3 @]]$.", "2", "6"),
    (r"设 $A = [[1 2; 3 4]]$，则 $A - 2E = [[-1 2; 3 @]]$。", "2", "6"),
    (r"$A = [[4 1; 2 3]]$ has the eigenvalues $\lambda_1 = 2$ and $\lambda_2 = @$.", "5", "6"),
    (
        r"$\begin{vmatrix} \vec i & \vec j & \vec k \\ 1&2&3 \\ 4&5&6 \end{vmatrix} = \langle -3, @, -3\rangle$",
        "6",
        "-6",
    ),
    (r"$\begin{pmatrix*}[r] 1 & 2 \end{pmatrix*} \begin{pmatrix*}[r] 3 \\ 4 \end{pmatrix*} = @$", "11", "12"),
    (r"$(2+3i)(1-i) = @$", "5 + i", "-1 + i"),
    (r"$\frac{1+j}{1-j} = @$", "j", "-j"),
    (r"$\overline{2+3i} = @$", "2 - 3*i", "2 + 3*i"),
    (r"The complex number has modulus $|3+4i| = @$.", "5", "7"),
]
CONFIRMED = [
    r"$$[[1 2 3; 4 5 6]] \to \cdots \to [[1 0 -1; 0 1 2]]$$",
    r"$$[[3 1; 1 1]] \xrightarrow{R_1/3} [[1 0.33; 1 1]]$$",
    r"$$[[1 a; 2 b]] \xrightarrow{R_2-2R_1} [[1 a; 0 b-2a]]$$",
    r"$\det(AB) = \det(A)\det(B)$",
    r"$\operatorname{Im} [[1+2i; 3i]] = [[2; 3]]$",
    r"$e^{i\pi} = -1$",
    r"$e^{i\theta} = \cos\theta + i\sin\theta$",
    r"$\operatorname{Re}(2+3i) = 2$",
    r"$\operatorname{tr}(AB) = \operatorname{tr}(BA)$",
    r"$[[0 -1; 1 0]] [[1; i]] = -i [[1; i]]$",
]
UNDECIDED = [
    r"$$[[1 2; 3 10]] \xrightarrow{R_2-3R_1} [[1 2; 0 1]]$$",
    r"$$[[4 1; 2 3]] \xrightarrow{f} [[4 1; 8 2]]$$",
    r"Working modulo 5, $$[[1 2; 3 2]] \xrightarrow{R_2-3R_1} [[1 2; 0 6]]$$",
    r"The index satisfies $i(i+1) = 6$, or else $(i+1)^2 = 4$.",
    r"$\det(2A) = 8\det(A)$",
    r"We had $a = 2$ and $b = 1$. Solving $[[3; -1]] = a [[1; 2]] + b [[1; 3]]$ gives new weights.",
    r"If perpendicular, $(\vec u + \vec v) \cdot (\vec u + 2\vec v) = \vec u \cdot \vec u + 2\vec v \cdot \vec v$.",
    r"$\operatorname{rank}(A) = \operatorname{rank}(AB)$",
    r"$\langle v_1, 2v_2 \rangle = 3$",
    r"Take the inner product $\langle u, v \rangle = 2u_1v_1 + u_2v_2$. For $x = (1, 1)$, $\|x\| = \sqrt{3}$.",
    r"Conjugating the zero matrix changes nothing: $QZQ^{-1} = QZ$.",
    r"For $A = [[1 0 0; 0 2 0; 0 0 0]]$, $\det(A - \lambda I) = \lambda(\lambda-1)(\lambda-2)$.",
    r"Define $(a, b) + (c, d) = (a+c-1, b+d)$. Then $(1, 2) + (3, 4) = (3, 6)$.",
]


@pytest.mark.parametrize(("line", "right", "wrong"), STEPS + VALUES)
def test_the_right_value_holds_and_a_wrong_one_is_mended(line, right, wrong):
    report = checked(line.replace("@", right))
    assert report.checked and not report.findings
    (finding,) = checked(line.replace("@", wrong)).findings
    assert (finding.written, finding.expected) == (wrong, right)
    assert (finding.rule == "wrong-row-operation") == ((line, right, wrong) in STEPS)


@pytest.mark.parametrize("line", CONFIRMED)
def test_a_true_line_is_confirmed(line):
    report = checked(line)
    assert (report.checked, report.findings) == (1, ())


@pytest.mark.parametrize("line", UNDECIDED)
def test_a_line_with_another_meaning_is_left_alone(line):
    report = checked(line)
    assert (report.checked, report.findings) == (0, ())


def test_a_system_of_equations_is_a_stage():
    system = r"\begin{array}{rcrcr} x &+& y &=& 3 \\ %s \end{array}"
    line = "$$" + system % "2x &+& 5y &=& 9" + r"\xrightarrow{R_2-2R_1}" + system % "&& 3y &=& 6" + "$$"
    assert [finding.expected for finding in checked(line).findings] == ["3*y = 3"]


def test_a_name_keeps_the_first_stage_of_a_reduction():
    report = checked(r"$A = [[1 2; 2 4]] = [[1 2; 0 0]]$, and $\operatorname{tr} A = 5$.")
    assert (report.checked, [(finding.written, finding.expected) for finding in report.findings]) == (2, [("=", "→")])


def test_a_law_of_determinants_is_no_equation_to_solve():
    line = r"$\begin{vmatrix} ka & kb \\ %s \end{vmatrix} = k \begin{vmatrix} a & b \\ c & d \end{vmatrix}$"
    assert [len(checked(line % row).findings) for row in ("c & d", "kc & kd")] == [0, 1]


def test_a_multiple_of_the_identity_can_be_mended():
    assert len(checked(r"$-2I = [[-1 2; 3 6]]$").findings) == 1


def test_an_array_keeps_its_first_entry_when_idle_braces_are_dropped():
    first, second = (
        rf"\left(\begin{{array}}{{@{{}}cc@{{}}}} {rows} \end{{array}}\right)" for rows in (r"1&2\\3&7", r"1&2\\0&1")
    )
    report = checked(rf"$${first} \xrightarrow{{R_2-3R_1}} {second}$$ and $\det {first} = 1$")
    assert (report.checked, report.findings) == (2, ())


@pytest.mark.parametrize("line", ["$B^{-1}I_nB = B^{-1}B$", r"$(A - \lambda I_n)^T = A^T - \lambda I_n$"])
def test_a_sized_i_beside_an_inverse_or_a_transpose_is_the_identity(line):
    assert not checked(line).findings
