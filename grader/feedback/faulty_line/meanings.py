"""What feedback calls the reference's quantities, and what students tend to call them."""

from typing import NamedTuple


class Meaning(NamedTuple):
    text: str
    names: str = ""
    """Names for it, in lower case and without underscores. A `*` stands for any letters."""


USUAL = {
    "n": Meaning("n", "n m count obs points rows samples nobs npoints nrows nsamples"),
    "design": Meaning("the design matrix A", "design designmatrix"),
    "gram": Meaning("AᵀA", "ata atx atwa atwx xta xtx xtwa xtwx gram"),
    "moment": Meaning("Aᵀy", "aty atb atwy atwb xty xtb xtwy xtwb rhs"),
    "penalised_gram": Meaning("AᵀA with its penalty"),
    "gram_inverse": Meaning("(AᵀA)⁻¹", "*inv*"),
    "gram_determinant": Meaning("the determinant of AᵀA", "det*"),
    "beta": Meaning("the coefficients β", "beta betahat coef* theta params solution"),
    "fitted": Meaning("the fitted values ŷ", "hat pred* fit fitted yhat ypred* yfit yfitted"),
    "residuals": Meaning("the residuals", "res resid* err error errors"),
    "y_mean": Meaning("ȳ", "ymean ybar yavg ym meany avgy my"),
    "rss": Meaning("RSS", "rss sse ssres* chi* unexplained"),
    "tss": Meaning("TSS", "tss sst sstot* syy"),
    "r2": Meaning("R²", "r2 rsq*"),
    "weights": Meaning("the weights", "w weight weights kernel"),
    "prediction": Meaning("the prediction", "pred*"),
    "parameters": Meaning("the number of coefficients", "p k"),
}
"""Steps on the way to most answers."""

FAMILIES = [
    {
        "mse": Meaning("the mean squared error", "mse* trainmse testmse cvmse"),
        "rmse": Meaning("RMSE", "*rmse*"),
        "mae": Meaning("the mean absolute error", "mae"),
        "ess": Meaning("ESS", "ess ssreg* explained"),
        "residual_norm": Meaning("the length of the residuals"),
        "residual_sum": Meaning("the sum of the residuals"),
        "correlation": Meaning("the correlation r", "corr*"),
        "orthogonality": Meaning("Aᵀr"),
        "beta_norm": Meaning("the length of β"),
        "rank": Meaning("the rank", "rank"),
        "centred_r2": Meaning("R² about the mean"),
    },
    {
        "df": Meaning("the degrees of freedom", "df* dof"),
        "variance": Meaning("the error variance s²", "s2 ssq* sigma2 sigmasq* var*"),
        "sigma": Meaning("the residual standard error s", "s sigma rse"),
        "adjusted_r2": Meaning("adjusted R²", "*adj*"),
        "covariance": Meaning("the covariance of β", "cov*"),
        "se": Meaning("the standard errors", "se stderr*"),
        "t": Meaning("the t statistics", "t tstat* tval*"),
        "p": Meaning("the p-values", "p pval*"),
        "f": Meaning("the F statistic", "f fstat*"),
        "df_model": Meaning("the number of predictors"),
        "t_critical": Meaning("the critical t", "tcrit* tstar*"),
        "intervals": Meaning("the intervals for β"),
        "mean_se": Meaning("the standard error of the mean response"),
        "prediction_se": Meaning("the standard error of a new observation"),
        "mean_interval": Meaning("the interval for the mean response"),
        "prediction_interval": Meaning("the interval for a new observation"),
        "nested_adjusted_r2": Meaning("adjusted R² of the smaller fits"),
    },
    {
        "hat": Meaning("the hat matrix H", "hat* proj*"),
        "leverage": Meaning("the leverages", "lev*"),
        "slack": Meaning("1 − h"),
        "hat_trace": Meaning("the trace of H"),
        "variance": Meaning("the error variance s²", "s2 ssq* sigma2 sigmasq* var*"),
        "sigma": Meaning("the residual standard error s", "s sigma rse"),
        "df": Meaning("the degrees of freedom", "df* dof"),
        "studentised": Meaning("the studentised residuals", "stud*"),
        "externally_studentised": Meaning("the externally studentised residuals"),
        "cooks_distance": Meaning("Cook's distances", "cook*"),
        "loo_residuals": Meaning("the leave-one-out errors"),
        "press": Meaning("PRESS", "press"),
    },
    {
        "r_factor": Meaning("the R of A = QR"),
        "r_diagonal": Meaning("the diagonal of R"),
        "qty": Meaning("Qᵀy", "qty"),
    },
    {
        "singular_values": Meaning("the singular values", "sv singular*"),
        "condition_number": Meaning("the condition number", "cond* kappa"),
    },
    {
        "means": Meaning("the columns' means", "mu mean means"),
        "stds": Meaning("the columns' standard deviations", "sd std stds sigma"),
        "original_beta": Meaning("β in the data's units"),
    },
]
"""Where an exercise prints one of a family, the rest are likely steps too."""

OF_A_METHOD = {
    "test_design": Meaning("the test rows' design matrix"),
    "test_fitted": Meaning("the test rows' predictions"),
    "test_residuals": Meaning("the test rows' errors"),
    "test_rss": Meaning("the test RSS"),
    "test_mse": Meaning("the test MSE"),
    "test_rmse": Meaning("the test RMSE"),
    "gradients": Meaning("the design row of the new point"),
    "penalties": Meaning("the penalties"),
    "instruments": Meaning("the instruments Z"),
    "instrument_gram": Meaning("ZᵀZ"),
    "first_stage": Meaning("the first stage's coefficients"),
    "first_stage_fitted": Meaning("the first stage's fitted values"),
    "projected_columns": Meaning("the second stage's design matrix"),
    "normal_matrix": Meaning("the matrix of the normal equations"),
    "normal_inverse": Meaning("the inverse of the normal equations' matrix"),
    "normal_target": Meaning("the right side of the normal equations"),
    "x_weights": Meaning("the components' weights"),
    "x_scores": Meaning("the components' scores"),
    "x_loadings": Meaning("the components' loadings"),
    "y_loadings": Meaning("the slopes of y on the scores"),
    "start": Meaning("the starting parameters"),
    "start_residuals": Meaning("the residuals at the start"),
    "start_jacobian": Meaning("the Jacobian at the start"),
    "first_step": Meaning("the first step"),
    "first_beta": Meaning("the parameters after one step"),
    "jacobian": Meaning("the Jacobian at the answer"),
}
"""Steps that only some problems have. Those that have one are likely to need it."""

COEFFICIENTS = {
    "intercept": Meaning("the intercept", "intercept icpt b0 beta0"),
    "slope": Meaning("the slope", "slope b1 beta1"),
}
