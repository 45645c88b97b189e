// Labels for the metrics that docs/reference/reports.md defines.

/** In the order in which they are listed. */
export const METRICS = new Map(
  Object.entries({
    rmse: "RMSE",
    mae: "Mean absolute error",
    max_error: "Largest error",
    mbe: "Mean bias",
    mape_pct: "Mean absolute error (%)",
    pa_pct: "Prediction accuracy (%)",
    r2: "R²",
    r: "Correlation",
    vaf_pct: "Variance accounted for (%)",
    a20: "Share within 20% (a20)",
    ioa: "Index of agreement",
    ios: "Index of scatter",
    pi: "Performance index",
    cv: "Coefficient of variation",
    t_scatter: "T-scatter",
    mse: "Mean squared error",
    sse: "Sum of squared errors",
    tsse: "Total sum of squares",
    sd_measured: "Standard deviation, measured",
    sd_predicted: "Standard deviation, predicted",
    sd_ratio: "Ratio of standard deviations",
    crmse: "Centered RMSE",
    relative_error_pct: "Relative error (%)",
    r2_log1p: "R² of logarithms",
    coverage_pct: "Inside the 90% interval (%)",
  }),
);

/** These grow with the number of rows, which must be shown beside them. */
export const SUMS = ["sse", "tsse"];

/** Those that a model's file carries. */
export const SCORES = ["rmse", "relative_error_pct", "r2", "r2_log1p", "coverage_pct"];

/** @param {string} name */
export const metricLabel = (name) => METRICS.get(name) ?? name;
