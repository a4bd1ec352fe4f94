"""What to write in place of a name that the package does not have."""

import dis
import keyword
import re
import sys
from collections.abc import Sequence
from types import FrameType

from rparity.errors import RparityError, did_you_mean

# R's names with `_` for `.`. Here `x` and `y` are vectors, `d` is a frame, `m` a matrix and `fit` a fit.
_SAME_IN_NUMPY = (
    "abs all any ceil cos cumprod cumsum diag diff exp expm1 floor log log10 log1p log2 max mean median min "
    "prod round sign sin sort sqrt sum tan trunc"
)
IN_PYTHON = {name: f"np.{name}(x)" for name in _SAME_IN_NUMPY.split()} | {
    "NA": "np.nan",
    "NULL": "None",
    "TRUE": "True",
    "FALSE": "False",
    "Inf": "np.inf",
    "pi": "np.pi",
    "apply": "np.apply_along_axis(np.max, 1, m)",
    "as_character": "x.astype(str)",
    "as_data_frame": "r.data_frame(m)",
    "as_Date": 'pd.to_datetime(["2024-01-31"])',
    "as_integer": "x.astype(int)",
    "as_matrix": "d.to_numpy()",
    "as_numeric": "x.astype(float)",
    "c": "[1, 2, 3]",
    "cat": "print(x)",
    "cbind": "np.column_stack([x, y])",
    "ceiling": "np.ceil(x)",
    "chol": "np.linalg.cholesky(m, upper=True)",
    "choose": "math.comb(5, 2)",
    "class": "type(x)",
    "colMeans": "d.mean(skipna=False)",
    "colnames": "d.columns",
    "colSums": "d.sum(skipna=False)",
    "complete_cases": "d.notna().all(axis=1)",
    "crossprod": "m.T @ m",
    "det": "np.linalg.det(m)",
    "dim": "d.shape",
    "duplicated": "d.duplicated()",
    "eigen": "np.linalg.eig(m)",
    "factorial": "math.factorial(5)",
    "gsub": 're.sub("a", "b", "text")',
    "head": "d.head(6)",
    "ifelse": 'np.where(x > 0, "yes", "no")',
    "is_na": "pd.isna(x)",
    "lapply": "[np.sqrt(value) for value in x]",
    "length": "len(x)",
    "list": '{"a": x, "b": y}',
    "matrix": 'np.reshape(x, (2, -1), order="F")',
    "merge": 'd.merge(d, on="x")',
    "names": "d.columns",
    "nchar": 'len("text")',
    "ncol": "d.shape[1]",
    "nrow": "len(d)",
    "numeric": "np.zeros(10)",
    "order": 'np.argsort(x, kind="stable")',
    "outer": "np.outer(x, y)",
    "paste": 'f"{x} {y}"',
    "paste0": 'f"{x}{y}"',
    "plogis": "scipy.special.expit(x)",
    "pmax": "np.maximum(x, y)",
    "pmin": "np.minimum(x, y)",
    "qlogis": "scipy.special.logit(x)",
    "range": "[np.min(x), np.max(x)]",
    "rank": "scipy.stats.rankdata(x)",
    "rbind": "pd.concat([d, d])",
    "replicate": "[r.rnorm(5).mean() for _ in range(100)]",
    "rev": "x[::-1]",
    "rowMeans": "d.mean(axis=1, skipna=False)",
    "rownames": "d.index",
    "rowSums": "d.sum(axis=1, skipna=False)",
    "sapply": "np.array([np.sqrt(value) for value in x])",
    "solve": "np.linalg.solve(m, np.eye(len(m)))",
    "split": 'dict(list(d.groupby("x")))',
    "sprintf": 'f"{0.5:.2f}"',
    "subset": 'd[d["x"] > 0]',
    "svd": "np.linalg.svd(m)",
    "t": "m.T",
    "tail": "d.tail(6)",
    "transform": 'd.assign(z=d["x"] * 2)',
    "unique": "pd.unique(x)",
    "weighted_mean": "np.average(x, weights=y)",
    "which": "np.flatnonzero(x > 0)",
    "which_max": "np.nanargmax(x)",
    "which_min": "np.nanargmin(x)",
}
_COUNT_FROM_ZERO = ("order", "which", "which_max", "which_min")

# Keys hold one or more names.
OTHER_WAYS = {
    "print": "Write `r.rprint(x)` for R's layout.",
    "library require install_packages": "Everything is in `rparity`, and `r.data(name)` loads a data set.",
    "attach detach with": "Pass `data=d`, or take a column with `d['x']`.",
    "as_formula": "A formula is a string: `r.lm(f'y ~ poly(x, {degree})', data=d)`.",
    "I offset C Error": "It belongs inside the formula's string, as in `r.lm('y ~ I(x^2)', data=d)`.",
    "par layout": "Figures are values: `a | b` sets two side by side, and `a / b` one above the other.",
    "png pdf jpeg dev_off": "Figures are values: write `figure.save('name.png')`.",
    "stepAIC": "Write `r.step(fit)`.",
    "lrtest waldtest": "Compare nested fits with `r.anova(small, large, test='Chisq')`.",
    "durbinWatsonTest": "`r.dwtest(fit)` gives that test.",
    "ncvTest": "`r.bptest(fit)` gives a test of constant variance.",
    "lm_ridge": "`r.glmnet(x, y, alpha=0)` fits ridge regression.",
    "princomp": "`r.prcomp(d)` gives principal components.",
    "gam": "A sum of splines needs only `r.lm('y ~ ns(a, 4) + ns(b, 5)', data=d)`. mgcv's are not here.",
    "manova": "`r.anova(r.lm('cbind(a, b) ~ g', data=d))` gives the multivariate tests.",
}

# R's well-known functions that we lack, under the nearest thing in Python. Its numbers may differ from R's.
ELSEWHERE = {
    "scipy.cluster.hierarchy": "hclust cutree",
    "scipy.integrate": "integrate",
    "scipy.interpolate": "approx spline splinefun",
    "scipy.optimize": "nls optim optimize uniroot nlm",
    "scipy.spatial.distance": "dist mahalanobis",
    "scipy.stats": "ks_test friedman_test fligner_test leveneTest oneway_test poisson_test mvrnorm",
    "sklearn.cluster": "kmeans",
    "sklearn.cross_decomposition": "plsr",
    "sklearn.decomposition": "pcr factanal",
    "sklearn.ensemble": "randomForest gbm",
    "sklearn.svm": "svm",
    "sklearn.tree": "tree rpart",
    "statsmodels.api": "lmer lme gls glm_nb multinom rlm rq coxph survfit",
    "statsmodels.miscmodels.ordinal_model": "polr",
    "statsmodels.stats.api": "mcnemar_test mantelhaen_test power_t_test power_prop_test",
    "statsmodels.tsa.api": "ts acf pacf arima stl",
}
_DISTRIBUTION = "[dpqr](cauchy|geom|hyper|lnorm|logis|multinom|nbinom|weibull)"
_GGPLOT2 = r"ggplot2?|aes|ggsave|ggtitle|labs|[xy]lab|theme|(geom|stat|scale|facet|coord|theme)_\w+"


def _letters(name: str) -> str:
    """What stays the same among the spellings of a name."""
    return re.sub(r"[._]", "", name.rpartition("::")[2]).casefold()


def advice(name: str, ours: Sequence[str]) -> str:
    """A message for someone who asked for `name`, which is not among `ours`.

    >>> advice("t.test", ["t_test"])
    'rparity has no `t.test`. Write `r.t_test`.'
    """
    ways = {known: f"Write `r.{known}`." for known in ours}
    for known, code in IN_PYTHON.items():
        note = " Its positions count from 0." * (known in _COUNT_FROM_ZERO)
        ways[known] = f"That is left to Python: write `{code}`.{note}"
    ways |= {known: way for names, way in OTHER_WAYS.items() for known in names.split()}
    for module, names in ELSEWHERE.items():
        ways |= dict.fromkeys(names.split(), f"The nearest thing in Python is in `{module}`.")

    if way := ways.get(name) or {_letters(known): way for known, way in ways.items()}.get(_letters(name)):
        return f"rparity has no `{name}`. {way}"
    if re.fullmatch(_GGPLOT2, name):
        way = " ggplot2's names come with `from rparity.ggplot2 import *`."
    elif re.fullmatch(_DISTRIBUTION, name):
        way = " That distribution is in `scipy.stats`."
    elif keyword.iskeyword(bare := name.rstrip("_")):
        way = f" As an argument or a field, R's `{bare}` is `{bare}_`."
    else:
        way = did_you_mean(name, ours)
    return f"rparity has no `{name}`.{way}"


class _UnknownName(RparityError):
    """Takes the arguments of `advice`. Most are raised for `hasattr`, so the message waits to be read."""

    def __str__(self) -> str:
        return advice(*self.args)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"


class UnknownNameError(_UnknownName, AttributeError):
    """`r.name`, for a name that we do not have."""


class UnknownImportError(_UnknownName, ImportError):
    """`from rparity import name`, for a name that we do not have."""


def unknown_name(name: str, ours: Sequence[str], asker: FrameType) -> RparityError:
    """The error for the code in `asker`."""
    # `from ... import` replaces an AttributeError by a message of its own, and no class can be both kinds.
    # It needs the AttributeError only to find a module of ours that is still being imported.
    is_import = dis.opname[asker.f_code.co_code[asker.f_lasti]] == "IMPORT_FROM"
    if is_import and f"rparity.{name}" not in sys.modules:
        return UnknownImportError(name, ours)
    # With a `name` and no `obj`, Python adds no guess of its own to the message.
    return UnknownNameError(name, ours, name=name)
