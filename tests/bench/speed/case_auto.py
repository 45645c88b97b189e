"""`auto` on three real tables, against a search over scikit-learn and XGBoost.

Both get the same four fifths of the rows, and are judged on the rest. Our time is that of the whole
`furrow train`, with the folds that calibrate its intervals. Each side runs once.
"""

import csv
import io
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from harness import Array, Bench, Result
from scipy.stats import loguniform, randint, uniform
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import Ridge
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import GridSearchCV, KFold, RandomizedSearchCV, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from xgboost import XGBRegressor

TABLES = ["concrete", "airfoil", "power_plant"]
# Past this, an SVR would take most of the search's time.
MOST_SVR_ROWS = 2000
BOOSTING = {
    "n_estimators": randint(200, 700),
    "learning_rate": loguniform(0.03, 0.2),
    "max_depth": randint(3, 9),
    "min_child_weight": loguniform(1, 10),
    "subsample": uniform(0.6, 0.4),
    "colsample_bytree": uniform(0.7, 0.3),
    "reg_lambda": loguniform(0.1, 10),
}


def best_of_search(x: Array, y: Array) -> Any:
    """Each family is tuned on the same five folds, and only the winner is fitted again."""
    folds = KFold(5, shuffle=True, random_state=1)
    common = {"cv": folds, "scoring": "neg_mean_squared_error", "refit": False}
    ridge = make_pipeline(StandardScaler(), Ridge())
    searches = [
        GridSearchCV(ridge, {"ridge__alpha": [0.01, 1, 100]}, **common),
        GridSearchCV(ExtraTreesRegressor(random_state=1), {"max_features": [0.6, 1.0]}, **common),
        RandomizedSearchCV(XGBRegressor(n_jobs=1), BOOSTING, n_iter=20, random_state=1, **common),
    ]
    if len(y) <= MOST_SVR_ROWS:
        scaled = make_pipeline(StandardScaler(), SVR())
        svr = TransformedTargetRegressor(scaled, transformer=StandardScaler())
        grid = {"regressor__svr__C": [1, 10, 100], "regressor__svr__gamma": [0.1, 0.3, 1]}
        searches.append(GridSearchCV(svr, grid, **common))
    best = max((search.fit(x, y) for search in searches), key=lambda search: search.best_score_)
    return best.estimator.set_params(**best.best_params_).fit(x, y)


def timed(bench: Bench, work: Callable[[], Any]) -> tuple[float, Any]:
    """CPU time counts this process and its children."""
    clock = (lambda: sum(os.times()[:4])) if bench.cpu_time else time.perf_counter
    start = clock()
    result = work()
    return clock() - start, result


def our_answers(bench: Bench, model: Path, rows: Path, target: str) -> list[float]:
    flags = ["--models", model.parents[1], "--model", model.parent.name, "--format=csv"]
    command = [bench.program, "predict", "table", rows, *flags, "--store", bench.folder / "auto.db"]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [float(row[target]) for row in csv.DictReader(io.StringIO(text))]


def race(bench: Bench, name: str, split_seed: int = 1) -> Iterator[Result]:
    path = bench.data(f"oracles/tables/{name}.csv")
    *inputs, target = path.read_text().partition("\n")[0].split(",")
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    train, test = train_test_split(table, test_size=0.2, random_state=split_seed)
    file = bench.write_csv("auto-train", dict(zip([*inputs, target], train.T, strict=True)))
    flags = ["--target", target, "--job-threads=1"]
    ours_s, model = timed(bench, lambda: bench.train("auto", "table", file, *flags))
    peer_s, peer = timed(bench, lambda: best_of_search(train[:, :-1], train[:, -1]))
    yield Result(f"auto on {name}.csv, against a tuned search", ours_s, peer_s, "s", 3)
    rows = bench.write_csv("auto-test", dict(zip(inputs, test[:, :-1].T, strict=True)))
    answers = our_answers(bench, model, rows, target), peer.predict(test[:, :-1])
    errors = [root_mean_squared_error(test[:, -1], answer) for answer in answers]
    yield Result("  held-out error", *errors, "RMSE", 1)


def measure(bench: Bench) -> Iterator[Result]:
    for name in TABLES:
        yield from race(bench, name)
