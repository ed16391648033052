"""What other libraries' classifiers do, for a reader who does not know them."""

import inspect
import re

from calboost.core.errors import imported

LIBRARIES = "sklearn", "imblearn", "calboost"
# By class. One that only joins others, or supplies them with folds or scores, needs no sentence.
SENTENCES = {
    "AdaBoostClassifier": "AdaBoost adds decision stumps one by one, each aimed at the rows that "
    "the earlier ones got wrong.",
    "BalancedRandomForestClassifier": "A balanced forest averages deep trees, each grown on as "
    "many negatives as positives.",
    "CalibratedClassifierCV": "It is calibrated on folds of its own.",
    "CostBoostClassifier": "It boosts by one of calboost's variants.",
    "DecisionTreeClassifier": "A tree splits the rows again and again, by one feature at a time.",
    "EasyEnsembleClassifier": "EasyEnsemble averages several AdaBoosts, each trained on all the "
    "positives and as many negatives, drawn at random.",
    "ExtraTreesClassifier": "It averages deep trees whose thresholds are drawn at random.",
    "FixedThresholdClassifier": "It cuts at a threshold that is given.",
    "GaussianNB": "Naive Bayes takes the features to be normal, and independent within a class.",
    "GradientBoostingClassifier": "Gradient boosting adds trees that each mend the errors so far.",
    "GridSearchCV": "It tries some settings on held-out rows, and trains again with the best.",
    "HistGradientBoostingClassifier": "Gradient boosting adds trees that each mend the errors so "
    "far.",
    "KNeighborsClassifier": "It goes by the labels of the nearest training rows.",
    "LinearSVC": "A support vector machine parts the classes by as wide a margin as it can.",
    "LogisticRegression": "Logistic regression is one linear model of the log odds.",
    "MLPClassifier": "It is a small neural network.",
    "Pipeline": "",
    "RandomForestClassifier": "A random forest averages deep trees, each grown on a random draw of "
    "the rows.",
    "RandomOverSampler": "Oversampling repeats rows of the rarer class.",
    "RandomUnderSampler": "Undersampling leaves out rows of the commoner class.",
    "RandomizedSearchCV": "It tries random settings on held-out rows, and trains again with the "
    "best.",
    "RUSBoostClassifier": "RUSBoost is AdaBoost in which each rule sees all the positives, and "
    "only as many negatives, drawn at random.",
    "SMOTE": "SMOTE makes up new positives, on the lines between neighbouring real ones.",
    "StratifiedShuffleSplit": "",
    "SVC": "A support vector machine parts the classes by as wide a margin as it can.",
    "TunedThresholdClassifierCV": "It picks its threshold on held-out rows.",
    "average_cost_scorer": "",
}


def what_it_does(path: str) -> str:
    """For any other, the opening of its own docstring, if it has one."""
    library, *_, name = re.split("[.:]", path)
    if library in LIBRARIES and name in SENTENCES:
        return SENTENCES[name]
    first_paragraph, *_ = inspect.cleandoc(imported(path).__doc__ or "").split("\n\n")
    sentence = " ".join(first_paragraph.split()).rstrip(".")
    return f"{name}: {sentence}." if sentence else ""
