"""The words in and round a table that change how it is read."""

import re

TOTAL = re.compile(r"\W*(?:(?:text|textbf|mathbf)\W+)?(?:totals?|sums?|sigma|[Σ∑]|合计|总计|总和|求和|和)\W*", re.I)
SUMMARY = re.compile(
    r"total|(?<![a-z])(?:sum|mean|average|avg|median)(?![a-z])|[Σ∑]|合计|总计|小计|总和|平均|均值", re.I
)
# A heading with one of these holds something near its formula, and not the formula's value.
INEXACT = re.compile(r"approx|estimat|measur|observ|numeric|cumul|running|bound|≈|近似|估计|测量|观测|累[计积]", re.I)
# Here y may be what was observed, though a line y = … is stated.
OBSERVED = re.compile(r"data|observ|measur|\bfit|sample|regress|model|\blies?\b|数据|观测|样本|拟合|回归|模型", re.I)
EXCERPT = re.compile(
    r"(?:first|last) \w+ (?:rows|of|samples|obs|records|points)|excerpt|(?:part|some|few) of|a few|outlier"
    r"|remov|exclud|omit|drop|\badd(?:ed|ing)?\b|replac|correct|batch|前\s*\w\s*[行个条]|部分|去掉|剔除|增加|加入",
    re.I,
)
# After a table, these turn to other data.
OTHER_DATA = re.compile(
    r"\b(?:(?:an)?other|second|new|different|suppose|if|instead|transform\w*|cod(?:ed|ing)|only)\b|另|新的|若|如果|假设",
    re.I,
)
# Straight after a table, these go on to say what its names mean.
LEGEND = re.compile(r"(?:\W|\\end\{\w+\})*(?:where|here|with|caption|其中|这里)(?:(?!\n\n).){0,300}", re.I | re.DOTALL)
WEIGHT = re.compile(r"freq|count|number of|prob|weight|频|人数|次数|概率|权|^\W*[fpwn](?![a-z])", re.I)
