"""Random models, each as the same steps in R and in Python."""

import random
from typing import NamedTuple

import numpy as np
import pandas as pd

NUMBERS = ["a", "b", "c", "z"]
FACTORS = ["g", "h", "o", "flag"]
CODINGS = ["contr.treatment", "contr.sum", "contr.helmert", "contr.SAS"]
FAMILIES = {
    'binomial("logit")': ["hit", "I(hit > 0)", "cbind(wins, 6 - wins)"],
    'binomial("probit")': ["hit", "cbind(wins, 6 - wins)"],
    'binomial("cloglog")': ["cbind(wins, 6 - wins)"],
    'quasibinomial("logit")': ["cbind(wins, 6 - wins)"],
    'poisson("log")': ["count"],
    'poisson("sqrt")': ["I(count + 4)"],
    'quasipoisson("log")': ["count"],
    'Gamma("log")': ["size"],
    'Gamma("inverse")': ["size"],
    'inverse.gaussian("log")': ["size"],
    'gaussian("identity")': ["size"],
    'gaussian("log")': ["size"],
}


class Model(NamedTuple):
    """`steps` pairs R code with Python code. Both see the data as `d` and other rows as `new`."""

    data: pd.DataFrame
    contrasts: str
    fit: tuple[str, str]
    steps: list[tuple[str, str]]


def _call(function: str, arguments: str = "") -> tuple[str, str]:
    python = arguments.replace("se.fit", "se_fit").replace("TRUE", "True")
    return f"{function}(fit{arguments})", f"r.{function.replace('.', '_')}(fit{python})"


def numeric_model(seed: int) -> Model:
    """Few rows, columns on scales from 1e-6 to 1e8, with or without an intercept."""
    pick, draw = random.Random(seed), np.random.default_rng(seed)
    width = pick.randint(1, 4)
    count = width + pick.choice([3, 4, 5, 6, 8, 12, 40])
    units = draw.normal(pick.choice([0, 0, 3]), 1, (count, width + 1))
    units[:, -1] += units[:, :-1] @ draw.normal(0, pick.choice([0.2, 2, 30]), width)
    data = pd.DataFrame(units * 10 ** draw.uniform(-6, 8, width + 1), columns=[*NUMBERS[:width], "y"])
    first = pick.choice(["a", "a", "poly(a, 2)", "scale(a)", "a + I(a^2)", "poly(a, 2, raw = TRUE)"])
    formula = "y ~ " + " + ".join([first, *NUMBERS[1:width]]) + pick.choice(["", "", " - 1"])
    steps = [("fit", "fit"), *map(_call, ["summary", "anova", "coef", "confint", "vcov", "residuals"])]
    steps.append(_call("predict", ', new, interval="prediction", se.fit=TRUE'))
    return Model(data, CODINGS[0], (f"lm({formula}, d)", f"r.lm({formula!r}, d)"), steps)


def _data(pick: random.Random, draw: np.random.Generator, count: int) -> pd.DataFrame:
    data = pd.DataFrame(draw.normal(size=(count, 4)) + np.array([0, 3, -1, 8]), columns=NUMBERS)
    data["g"] = draw.choice(["delta", "Bravo", "alpha", "bravo"][: pick.randint(2, 4)], count)
    data["h"] = draw.choice(["no", "yes"], count)
    data["o"] = draw.integers(1, 4, count)
    data["flag"] = draw.random(count) < 0.5
    data["w"] = draw.uniform(0.5, 3, count) * (draw.random(count) > pick.choice([0, 0, 0.1]))
    signal = 0.4 * data["a"] + 0.3 * (data["h"] == "yes")
    data["y"] = 5 + signal + draw.normal(size=count)
    data["hit"] = draw.binomial(1, 1 / (1 + np.exp(-signal)))
    data["wins"] = draw.binomial(6, 1 / (1 + np.exp(-signal)))
    data["count"] = draw.poisson(np.exp(1.5 + signal / 2))
    data["size"] = draw.gamma(12, np.exp(signal / 3))
    if pick.random() < 0.3:
        data.loc[draw.integers(0, count, 3), pick.choice(["b", "g", "y"])] = None
    return data


def _variable(pick: random.Random) -> str:
    if pick.random() < 0.7:
        return pick.choice([*NUMBERS, *FACTORS]).replace("o", "ordered(o)")
    return pick.choice(
        [
            *("log(z)", "I(a^2)", "poly(c, 2)", "scale(b)", "I(a > 0)", "factor(o)", "I(2 * a - c)"),
            *("cut(c, c(-9, -1, 9))", "interaction(h, flag)", "cbind(a, z)", "pmax(a, 0)", "ns(z, 2)"),
            *('relevel(factor(h), "yes")', "ifelse(flag, a, c)", 'I(g %in% c("delta", "alpha"))', "bs(c, 4)"),
        ]
    )


def _terms(pick: random.Random, depth: int) -> str:
    if not depth or pick.random() < 0.25:
        return _variable(pick)
    left, right = _terms(pick, depth - 1), _terms(pick, depth - 1)
    forms = ["{} + {}"] * 6 + ["{} * {}", "{}:{}", "({})/{}", "{} + {} %in% h", "({} + {})^2", "{} + b - {}"]
    return pick.choice(forms).format(left, right)


def _arguments(pick: random.Random) -> tuple[str, str]:
    choices = [
        (0.3, "weights = w", 'weights="w"'),
        (0.2, "subset = z > 7.2", 'subset="z > 7.2"'),
        (0.1, "offset = a/9", 'offset="a/9"'),
        (0.2, "na.action = na.exclude", "na_action=r.na_exclude"),
    ]
    chosen = [choice for choice in choices if pick.random() < choice[0]]
    if choices[0] in chosen and choices[3] in chosen:
        # With zero weights as well as excluded rows, R's influence measures land on the wrong rows.
        # With any weights, its Cook's distances lose the names of those rows.
        chosen[0] = (0, "weights = w + 1", 'weights="w + 1"')
    return "".join(f", {choice[1]}" for choice in chosen), "".join(f", {choice[2]}" for choice in chosen)


def linear_model(seed: int) -> Model:
    """Any formula, with factors, weights, subsets and missing values."""
    pick, draw = random.Random(seed), np.random.default_rng(seed)
    data, (r_more, more) = _data(pick, draw, pick.choice([40, 60, 150])), _arguments(pick)
    ending = pick.choice(["", "", "", "", " - 1", " + 0", " + offset(c/4)"])
    formula = f"{pick.choice(['y', 'y', 'log(size)'])} ~ {_terms(pick, 2)}{ending}"
    steps = [("fit", "fit"), *map(_call, ["summary", "anova", "confint", "logLik"])]
    if "offset" not in r_more or ending not in (" - 1", " + 0"):  # R forgets the offset of an empty model.
        steps.append(_call("drop1"))
    measures = ["fitted", "hatvalues", "rstudent", "BIC", "cooks.distance"]
    steps += map(_call, pick.sample(measures[:-1] if "w + 1" in r_more else measures, 2))
    steps.append(("c(predict(fit, new))", "r.predict(fit, new)"))  # c() drops the marks of rank deficiency.
    fit = f"lm({formula}, d{r_more})", f"r.lm({formula!r}, d{more})"
    return Model(data, pick.choice(CODINGS[:1] * 4 + CODINGS), fit, steps)


def generalised_model(seed: int) -> Model:
    """Any family and link."""
    pick, draw = random.Random(seed), np.random.default_rng(seed)
    data, (r_more, more) = _data(pick, draw, pick.choice([120, 300])), _arguments(pick)
    family = pick.choice(list(FAMILIES))
    if '"inverse"' in family:  # An offset there leaves no valid place to start from.
        r_more, more = r_more.replace(", offset = a/9", ""), more.replace(', offset="a/9"', "")
    formula = f"{pick.choice(FAMILIES[family])} ~ {_terms(pick, 1)} + {_variable(pick)}"
    steps = [("fit", "fit"), *map(_call, ["summary", "anova", "drop1"])]
    steps.append(_call("residuals", f', type="{pick.choice(["deviance", "pearson", "working"])}"'))
    steps += map(_call, pick.sample(["hatvalues", "rstandard", "cooks.distance", "AIC"], 1))
    steps.append(_call("predict", ', new, type="response"'))
    fit = f"glm({formula}, {family}, d{r_more})", f"r.glm({formula!r}, r.{family.replace('.', '_')}, d{more})"
    return Model(data, CODINGS[0], fit, steps)


KINDS = {"numeric": numeric_model, "lm": linear_model, "glm": generalised_model}
