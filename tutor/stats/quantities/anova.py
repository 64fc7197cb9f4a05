"""Splitting the variation in y: the ANOVA table, F and R²."""

from tutor.stats.quantities.definition import Mistake, Quantity
from tutor.stats.quantities.deviations import square_mistakes
from tutor.stats.quantities.residuals import wrong_divisors
from tutor.stats.quantities.testing import table_rows

DEFINED = (
    Quantity(
        "SST", "SST", "The total sum of squares: all the variation in `y`",
        "Square each deviation of `y` from its mean, then add them up.",
        routes=(
            "centred: sum(dy2)", "centred: Syy", "centred: sum_y2 - sum_y^2 / n", "centred: sum_y2 - n * ybar^2",
            "uncentred: sum_y2", "SSM + SSE",
        ),
        exact=lambda fit: fit.sst,
        mistakes=(
            Mistake("from_total", "sum((y - sum_y)^2)", "measured from Σy, not ȳ",
                    "You subtracted the total of `y` from each value. Subtract the mean."),
            Mistake("n_times_variance", "n * Syy / (n - 1)", "multiplied the variance by n",
                    "You multiplied the sample variance by `n`. It was divided by `n − 1`, so multiply by that."),
            Mistake("not_centred", "centred: sum_y2", "did not subtract the mean",
                    "That is `Σy²`. Subtract `ȳ` from each value before squaring."),
            Mistake("not_squared", "sum_dy", "did not square the deviations",
                    "Unsquared deviations cancel out. Square each one first, then add."),
            Mistake("model_sum", "SSM", "gave the explained sum of squares",
                    "That is SSM, from the fitted values. The total uses the observed `y`."),
            Mistake("error_sum", "SSE", "gave the error sum of squares",
                    "That is SSE, measured from the line. The total is measured from `ȳ`."),
            Mistake("parts_subtracted", "SSM - SSE", "subtracted the two parts", "You subtracted SSE from SSM. The parts add up."),
            Mistake("variance", "Syy / (n - 1)", "gave the variance of y", "That is the variance of `y`. SST is the sum, undivided."),
        ),
    ),
    Quantity(
        "explained", "ŷ − ȳ", "How far the line is from the mean in a row",
        "How far is the fitted value above the mean of `y`?",
        routes=("fitted - ybar", "simple: b * dx"),
        exact="simple: b * dx",
        per_row=True,
        mistakes=(
            Mistake("reversed", "ybar - fitted", "subtracted the wrong way round", "The sign is wrong. Take `ȳ` from `ŷ`."),
            Mistake("observed", "dy", "used y for ŷ", "You used the observed `y`. Use the fitted value."),
            Mistake("residual", "residual", "gave the residual", "That is the residual. Measure from `ȳ` to the line."),
        ),
    ),
    Quantity(
        "explained2", "(ŷ − ȳ)²", "The square of the line's distance from the mean", "Multiply `ŷ − ȳ` by itself.",
        routes=("explained^2",),
        per_row=True,
        total="SSM",
        mistakes=(
            *square_mistakes("explained2", "explained"),
            Mistake("observed", "dy2", "used y for ŷ", "You used the observed `y`. Use the fitted value."),
            Mistake("residual", "residual2", "squared the residual", "That is the squared residual. Measure from `ȳ` to the line."),
        ),
    ),
    Quantity(
        "SSM", "SSM", "The model sum of squares: the variation that the line explains",
        "The total variation has two parts: what the line explains, and what it leaves.",
        routes=(
            "SST - SSE", "centred: sum(explained2)", "simple: b * Sxy", "simple: Sxy^2 / Sxx", "simple: b^2 * Sxx",
            "R2 * SST", "simple: r^2 * Syy", "MSM * df_model", "uncentred: sum(fitted^2)",
            "simple: a * sum_y + b * sum_xy - sum_y^2 / n",
        ),
        exact=lambda fit: fit.ssm,
        scale="SST / 1e8",
        mistakes=(
            Mistake("error_sum", "SSE", "gave the residual sum of squares",
                    "That is what the line leaves unexplained, SSE. Books differ on the letters; we want the explained part."),
            Mistake("total_sum", "SST", "used y for ŷ", "That is SST, from the observed `y`. Use the fitted values."),
            Mistake("parts_added", "SST + SSE", "added SSE to SST", "You added SSE to the total. It is part of the total, so subtract it."),
            Mistake("slope_not_squared", "simple: b * Sxx", "did not square b", "You multiplied `Sxx` by `b`. It needs `b²`."),
        ),
    ),
    Quantity(
        "df_model", "df(model)", "The model's degrees of freedom", "Count the slopes.",
        routes=("centred: K - 1", "uncentred: K", "df_total - df"),
        unrounded=True,
        mistakes=(
            Mistake("intercept_counted", "centred: K", "counted the intercept", "You counted the intercept. Count the slopes only."),
            Mistake("error_df", "df", "gave the error degrees of freedom", "That belongs to the error row. Count the slopes."),
        ),
    ),
    Quantity(
        "df_total", "df(total)", "The total degrees of freedom", "Measuring from the mean uses up one observation.",
        routes=("centred: n - 1", "uncentred: n", "df_model + df"),
        unrounded=True,
        mistakes=(
            Mistake("n", "centred: n", "gave n", "That is `n`. Estimating the mean uses one up."),
            Mistake("error_df", "df", "gave the error degrees of freedom", "That belongs to the error row. Add the model's to it."),
        ),
    ),
    Quantity(
        "MSM", "MSM", "The model mean square", "Share SSM among the model's degrees of freedom.",
        routes=("SSM / df_model",),
        mistakes=(
            Mistake("divided_by_k", "centred: SSM / K", "counted the intercept in the model's df",
                    "You divided by `K`. The model's degrees of freedom count the slopes only."),
            Mistake("error_df", "SSM / df", "divided by the error df", "You divided by the error's degrees of freedom. Use the model's."),
            Mistake("not_divided", "multiple: SSM", "did not divide SSM", "That is SSM. Divide it by the number of slopes."),
            Mistake("error_mean_square", "MSE", "gave MSE", "That is MSE. Start from the model's sum of squares."),
        ),
    ),
    Quantity(
        "F", "F", "The F statistic, for the null hypothesis that every slope is zero",
        "Compare the model's mean square with the error's.",
        routes=(
            "MSM / MSE", "(SSM / df_model) / (SSE / df)", "single: t_b^2", "(R2 / df_model) / ((1 - R2) / df)",
            "MSM / s^2", "simple: r^2 * df / (1 - r^2)",
        ),
        mistakes=(
            Mistake("upside_down", "MSE / MSM", "divided MSE by MSM", "That is upside down. The model's mean square goes on top."),
            Mistake("sums_of_squares", "SSM / SSE", "used sums of squares, not mean squares",
                    "You divided the sums of squares. Divide each by its degrees of freedom first."),
            Mistake("model_df", "centred: SSM / K / MSE", "counted the intercept in the model's df",
                    "You divided SSM by `K`. The model's degrees of freedom count the slopes only."),
            Mistake("t_not_squared", "single: t_b", "did not square t", "That is the slope's `t`. Square it."),
            Mistake("model_not_divided", "multiple: SSM / MSE", "did not divide SSM", "Divide SSM by the number of slopes first."),
            Mistake("critical_value", "F_crit", "gave the critical value",
                    "That is the critical value, from the table. The statistic comes from the data."),
            *wrong_divisors("MSM / (SSE / {})")[:2],
        ),
    ),
    Quantity(
        "F_crit", "F*", "The critical value of F",
        "In the F table, the model's degrees of freedom pick the column and the error's pick the row.",
        routes=("f_critical(alpha, df_model, df)", "single: t_crit^2", *table_rows("f_critical(alpha, df_model, {})")),
        mistakes=(
            Mistake("halved", "f_critical(alpha / 2, df_model, df)", "halved the level",
                    "You halved the level. The F test uses the upper tail only, so it gets all of it."),
            Mistake("df_swapped", "f_critical(alpha, df, df_model)", "swapped the degrees of freedom",
                    "You swapped the degrees of freedom. The model's come first, then the error's."),
            Mistake("total_df", "f_critical(alpha, df_model, df_total)", "used the total df",
                    "You used the total degrees of freedom. The second number is the error's, `n − K`."),
            Mistake("model_df", "centred: f_critical(alpha, K, df)", "counted the intercept in the model's df",
                    "You used `K` for the model's degrees of freedom. Count the slopes only."),
            Mistake("t_not_squared", "t_crit", "gave the critical t", "That is the critical `t`. Use the F table."),
        ),
    ),
    Quantity(
        "p_F", "p(F)", "The p-value of the F test", "Find the area of the F curve above your statistic.",
        routes=("f_p_value(F, df_model, df)", "single: p_b"),
        mistakes=(
            Mistake("doubled", "2 * p_F", "doubled the tail", "You doubled the tail. The F test uses the upper tail only."),
            Mistake("halved", "p_F / 2", "halved the tail", "You halved the tail. The whole upper tail is the p-value."),
            Mistake("complement", "1 - p_F", "gave the area below F", "That is the area below `F`. The p-value is the area above."),
        ),
    ),
    Quantity(
        "R2", "R²", "The share of the variation in `y` that the model explains",
        "What share of the total sum of squares is the model's?",
        routes=(
            "SSM / SST", "1 - SSE / SST", "simple: r^2", "simple: Sxy^2 / (Sxx * Syy)", "simple: b * Sxy / Syy",
            "SSM / (SSM + SSE)", "1 - [SSE / SST]",
        ),
        share=True,
        mistakes=(
            Mistake("r", "simple: r", "gave r", "That is the correlation, `r`. Square it."),
            Mistake("unexplained", "SSE / SST", "gave the unexplained share",
                    "That is the share left unexplained. `R²` is the share that the model explains."),
            Mistake("slope_squared", "b^2", "squared the slope", "You squared the slope. It is the correlation that gets squared."),
            Mistake("sum_of_ratios", "1 - sum(residual2 / dy2)", "divided row by row",
                    "You divided in each row and then added. Add up each column first, then divide once."),
            Mistake("over_sse", "SSM / SSE", "divided by SSE", "You divided by SSE. A share divides by the total, SST."),
            Mistake("adjusted", "adj_R2", "gave adjusted R²", "That is adjusted `R²`. Plain `R²` uses no degrees of freedom."),
            Mistake("upside_down", "SST / SSM", "divided SST by SSM", "That is upside down. The total goes underneath."),
        ),
    ),
    Quantity(
        "adj_R2", "adjusted R²", "`R²` with a charge for each parameter",
        "Scale up the unexplained share for the degrees of freedom used, then take it from 1.",
        routes=(
            "centred: 1 - (1 - R2) * (n - 1) / (n - K)", "1 - (1 - R2) * df_total / df", "1 - MSE / (SST / df_total)",
            "1 - (SSE / df) / (SST / df_total)", "centred: 1 - s^2 / sy^2", "1 - MSE / [SST / df_total]",
            "1 - (1 - R2) * [df_total / df]",
        ),
        share=True,
        scale="1",
        mistakes=(
            Mistake("starts_from_r2", "R2 - (1 - R2) * df_total / df", "started from R², not 1",
                    "You subtracted from `R²`. Subtract the scaled unexplained share from 1."),
            Mistake("not_adjusted", "R2", "made no adjustment",
                    "That is plain `R²`. In `n − K`, `K` counts the intercept as well as the slopes."),
            Mistake("intercept_counted_twice", "1 - (1 - R2) * df_total / (df - 1)", "divided by n − K − 1",
                    "You divided by `n − K − 1`. Our `K` already counts the intercept."),
            Mistake("ratio_upside_down", "1 - (1 - R2) * df / df_total", "turned the ratio upside down",
                    "The ratio of degrees of freedom is upside down. The larger one, the total, goes on top."),
            Mistake("no_one_minus", "(1 - R2) * df_total / df", "left out the leading 1 −",
                    "That is the adjusted unexplained share. Take it from 1."),
            Mistake("intercept_not_counted", "multiple: 1 - (1 - R2) * df_total / (df + 1)", "did not count the intercept in K",
                    "You counted the slopes only. In `n − K`, `K` counts the intercept too."),
        ),
    ),
)  # fmt: skip
