"""Chapter 4, classification, on the Default, Bikeshare and Smarket data."""

import numpy as np
from showing import columns_as_curves, save_if_asked, show

import rparity as r

Default, Bikeshare, Smarket = (r.data(name) for name in ["Default", "Bikeshare", "Smarket"])


def estimates(fit):
    """The columns that the book's tables have: estimate, standard error, z or t, and p."""
    return r.coef(r.summary(fit)).round(4)


# Section 4.3. Students default more often, yet less often than others with the same balance.
by_balance = r.glm("default ~ balance", family=r.binomial, data=Default)
show("Table 4.1: default by balance", estimates(by_balance))
show(
    "The chance of default at balances of 1,000 and 2,000",
    r.predict(by_balance, r.data_frame(balance=[1000, 2000]), type="response"),
)
show("Table 4.2: default by student", estimates(r.glm("default ~ student", family=r.binomial, data=Default)))
Default["thousands"] = Default["income"] / 1000
by_all = r.glm("default ~ balance + thousands + student", family=r.binomial, data=Default)
show("Table 4.3: default by balance, income in thousands and student", estimates(by_all))


# Section 4.4. A lower threshold finds more of those who default, at the price of false alarms.
def confusion(chance, threshold):
    return r.addmargins(r.table(predicted=np.where(chance > threshold, "Yes", "No"), true=Default["default"]))


lda_chance = r.predict(r.lda("default ~ balance + student", data=Default)).posterior["Yes"]
show("Tables 4.4 and 4.5: LDA at 0.5 and at 0.2", confusion(lda_chance, 0.5), confusion(lda_chance, 0.2))

# The area under the ROC curve is the chance that a defaulter is ranked above someone who pays.
defaults = Default["default"] == "Yes"
ranked_above = r.wilcox_test(lda_chance[defaults], lda_chance[~defaults]).statistic
show("Figure 4.8: the area under the ROC curve", ranked_above / (defaults.sum() * (~defaults).sum()))

bayes = r.naiveBayes("default ~ balance + student + income", data=Default)
bayes_chance = r.predict(bayes, Default, type="raw")["Yes"]
show("After Tables 4.8 and 4.9: naive Bayes", confusion(bayes_chance, 0.5), confusion(bayes_chance, 0.2))

# Section 4.6. With sum contrasts, each month and each hour is compared with the average.
riders = "bikers ~ workingday + temp + weathersit + mnth + hr"
around_average = {"mnth": "contr.sum", "hr": "contr.sum"}
linear = r.lm(riders, data=Bikeshare, contrasts=around_average)
counts = r.glm(riders, family=r.poisson, data=Bikeshare, contrasts=around_average)
show("Table 4.10: riders by least squares", estimates(linear).head(6))
show("The share of fitted values below zero", np.mean(r.fitted(linear) < 0))
show("Table 4.11: riders by Poisson regression", estimates(counts).head(6))

# Section 4.7, the lab. Fit to the years before 2005, and predict the market's direction in 2005.
show("Lab: correlations", r.cor(Smarket.drop(columns="Direction")).round(3))
all_lags = r.glm("Direction ~ Lag1 + Lag2 + Lag3 + Lag4 + Lag5 + Volume", family=r.binomial, data=Smarket)
show("Lab: logistic regression on all days", r.summary(all_lags))

earlier = Smarket["Year"] < 2005
later = Smarket[~earlier]


def score(method, guess):
    right = np.mean(guess == later["Direction"])
    show(f"Lab: {method} in 2005", r.table(guess, true=later["Direction"]), right)


logistic = r.glm("Direction ~ Lag1 + Lag2", family=r.binomial, data=Smarket, subset=earlier)
score("logistic regression", np.where(r.predict(logistic, later, type="response") > 0.5, "Up", "Down"))

lda = r.lda("Direction ~ Lag1 + Lag2", data=Smarket, subset=earlier)
qda = r.qda("Direction ~ Lag1 + Lag2", data=Smarket, subset=earlier)
naive = r.naiveBayes("Direction ~ Lag1 + Lag2", data=Smarket, subset=earlier)
show("Lab: three models of each class", lda, qda, naive)
score("LDA", r.predict(lda, later).class_)
score("QDA", r.predict(qda, later).class_)
score("naive Bayes", r.predict(naive, later))

lags = Smarket[["Lag1", "Lag2"]]
r.set_seed(1)
for k in (1, 3):
    score(f"KNN with K = {k}", r.knn(lags[earlier], lags[~earlier], Smarket["Direction"][earlier], k=k))


def effects(fit, factor, label, first):
    """The coefficient of every level. Under sum contrasts, the last is minus the sum of the others."""
    others = r.coef(fit).filter(regex=f"^{factor}")
    numbers = range(first, first + len(others) + 1)
    return r.plot(
        numbers, [*others, -others.sum()], type="o", col="blue", pch=19, xlab=label, ylab="Coefficient"
    )


def figures():
    colours = np.where(defaults, "darkorange", "steelblue")
    yield "4.01-points", r.plot("income ~ balance", data=Default, col=colours, pch=np.where(defaults, 3, 1))
    yield (
        "4.01-boxes",
        r.boxplot("balance ~ default", data=Default) | r.boxplot("income ~ default", data=Default),
    )
    yield "4.02", r.plot(by_balance, which="fit")

    thresholds = r.seq(0, 1, by=0.002)
    found = np.array([np.mean(lda_chance[defaults] > threshold) for threshold in thresholds])
    alarms = np.array([np.mean(lda_chance[~defaults] > threshold) for threshold in thresholds])
    overall = defaults.mean() * (1 - found) + (1 - defaults.mean()) * alarms
    rates = r.data_frame({"overall": overall, "defaulters": 1 - found, "others": alarms})
    low = thresholds <= 0.5
    yield (
        "4.07",
        columns_as_curves(thresholds[low], rates[low], type="l", xlab="Threshold", ylab="Error rate"),
    )
    roc = r.plot(alarms, found, type="l", xlab="False positive rate", ylab="True positive rate")
    yield "4.08", roc + r.abline(0, 1, lty=3)

    yield "4.13", effects(linear, "mnth", "Month", 1) | effects(linear, "hr", "Hour", 0)
    yield "4.15", effects(counts, "mnth", "Month", 1) | effects(counts, "hr", "Hour", 0)
    yield "4-lab-regions", r.plot(lda, main="LDA") | r.plot(qda, main="QDA")


save_if_asked(figures)
