"""Every method against another implementation, on seeded random problems."""

from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, sparse, stats
from scipy.sparse.linalg import lsqr
from sklearn import linear_model, metrics
from sklearn.cross_decomposition import PLSRegression
from sklearn.preprocessing import StandardScaler
from statsmodels.sandbox.regression.gmm import IV2SLS
from statsmodels.stats.outliers_influence import variance_inflation_factor

from reference import distributions

TERMS = [1, "X"]


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def data(rng):
    X = rng.normal(2, 3, (rng.integers(12, 20), 3)).round(2)
    y = (X @ rng.normal(size=3) + rng.normal(4, 2, len(X))).round(2)
    w = rng.uniform(0.5, 3, len(X)).round(1)
    return {"X": X, "x": X[:, 0], "y": y, "w": w, "new": rng.normal(2, 3, (4, 3)).round(1)}


def ones_and(X):
    return np.column_stack([np.ones(len(X)), X])


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("intercept", [False, True])
def test_least_squares(data, weighted, intercept, model, agree):
    A, new = (ones_and(data[name]) if intercept else data[name] for name in ("X", "new"))
    theirs = sm.WLS(data["y"], A, data["w"] if weighted else 1).fit()
    prediction = theirs.get_prediction(new, weights=1)
    options = {"method": "wls", "weights": "w"} if weighted else {}
    agree(
        model(data, terms=TERMS[not intercept :], at="new", level=0.9, **options),
        beta=theirs.params,
        fitted=theirs.fittedvalues,
        residuals=theirs.resid,
        rss=theirs.ssr,
        ess=theirs.ess,
        r2=theirs.rsquared,
        adjusted_r2=theirs.rsquared_adj,
        variance=theirs.scale,
        covariance=theirs.cov_params(),
        se=theirs.bse,
        t=theirs.tvalues,
        p=theirs.pvalues,
        f=theirs.fvalue,
        f_p=theirs.f_pvalue,
        intervals=theirs.conf_int(0.1),
        prediction=prediction.predicted_mean,
        mean_se=prediction.se_mean,
        prediction_se=prediction.se_obs,
        mean_interval=prediction.conf_int(alpha=0.1),
        prediction_interval=prediction.conf_int(obs=True, alpha=0.1),
        condition_number=theirs.condition_number,
    )


@pytest.mark.parametrize("weighted", [False, True])
def test_influence(data, weighted, model, agree):
    root = np.sqrt(data["w"] if weighted else np.ones(len(data["y"])))
    A, y = ones_and(data["X"]) * root[:, None], data["y"] * root
    theirs = sm.OLS(y, A).fit().get_influence()
    worst = np.argmax(abs(theirs.resid_studentized_internal))
    agree(
        model(data, terms=TERMS, **({"method": "wls", "weights": "w"} if weighted else {})),
        hat=A @ np.linalg.pinv(A) * root / root[:, None],
        leverage=theirs.hat_matrix_diag,
        hat_trace=4,
        studentised=theirs.resid_studentized_internal,
        externally_studentised=theirs.resid_studentized_external,
        cooks_distance=theirs.cooks_distance[0],
        press=theirs.ess_press,
        outlier_index=worst,
        largest_cooks_index=np.argmax(theirs.cooks_distance[0]),
        largest_leverage_index=np.argmax(theirs.hat_matrix_diag),
        beta_without_outlier=theirs.params_not_obsi[worst],
    )


def test_factors_and_scales(data, model, agree):
    X, y, A = data["X"], data["y"], ones_and(data["X"])
    q, r = np.linalg.qr(A)
    signs = np.sign(np.diag(r))
    agree(
        model(data, terms=TERMS),
        r_factor=r * signs[:, None],
        r_diagonal=abs(np.diag(r)),
        qty=q.T @ y * signs,
        singular_values=np.linalg.svd(A, compute_uv=False),
        gram_condition_number=np.linalg.cond(A.T @ A),
        gram_determinant=np.linalg.det(A.T @ A),
        means=X.mean(0),
        stds=X.std(0),
        standardised_beta=sm.OLS(stats.zscore(y), stats.zscore(X)).fit().params,
        vif=[variance_inflation_factor(A, j) for j in (1, 2, 3)],
    )
    agree(model(data), correlation=stats.pearsonr(data["x"], y)[0])
    agree(
        model(data, terms=TERMS, standardise="sample"),
        beta=sm.OLS(y, ones_and(stats.zscore(X, ddof=1))).fit().params,
        original_beta=sm.OLS(y, A).fit().params,
    )


def test_held_out_and_nested(data, model, agree):
    A, y = ones_and(data["X"]), data["y"]
    fits = [sm.OLS(y[:-4], A[:-4, :k]).fit() for k in range(1, 5)]
    guesses = [fit.predict(A[-4:, :k]) for k, fit in enumerate(fits, 1)]
    split = {"X": data["X"][:-4], "y": y[:-4], "U": data["X"][-4:], "v": y[-4:]}
    for fit in (
        model(data, terms=TERMS, holdout=4),
        model(split, terms=TERMS, test={"X": "U", "y": "v"}),
    ):
        agree(
            fit,
            nested_r2=[fit.rsquared for fit in fits],
            nested_adjusted_r2=[fit.rsquared_adj for fit in fits],
            nested_test_mse=[metrics.mean_squared_error(y[-4:], guess) for guess in guesses],
            test_r2=metrics.r2_score(y[-4:], guesses[-1]),
            mae=metrics.mean_absolute_error(y[:-4], fits[-1].fittedvalues),
        )


@pytest.mark.parametrize("response", ["Y", ["y", "w"]])
def test_several_responses(data, response, model, agree):
    Y = np.column_stack([data["y"], data["w"]])
    theirs = linear_model.LinearRegression().fit(data["X"], Y)
    agree(
        model(data | {"Y": Y}, response=response, terms=TERMS, at="new"),
        beta=np.vstack([theirs.intercept_, theirs.coef_.T]),
        r2=metrics.r2_score(Y, theirs.predict(data["X"]), multioutput="raw_values"),
        prediction=theirs.predict(data["new"]),
        rank=4,
    )


@pytest.mark.parametrize("rows", [3, 12])
def test_minimum_norm(data, rows, model, agree):
    X, y = data["X"][:rows], data["y"][:rows]
    fit = model({"X": X, "x": X[:, 0], "y": y}, terms=[1, "X", "2*x - 1"], minimum_norm=True)
    agree(fit, beta=np.linalg.lstsq(ones_and(np.c_[X, 2 * X[:, 0] - 1]), y, 1e-10)[0])


def test_ridge(data, model, agree):
    X, y = data["X"], data["y"]
    scaler = StandardScaler().fit(X)
    theirs = linear_model.Ridge(2.5).fit(scaler.transform(X), y)
    agree(
        model(data, "ridge", terms=TERMS, penalty=2.5, standardise="population", at="new"),
        beta=[theirs.intercept_, *theirs.coef_],
        prediction=theirs.predict(scaler.transform(data["new"])),
    )
    everything = linear_model.RidgeCV([2.5], fit_intercept=False, store_cv_results=True)
    everything.fit(ones_and(X), y)
    agree(
        model(data, "ridge", terms=TERMS, penalty=2.5, penalise_intercept=True),
        beta=everything.coef_,
        press=everything.cv_results_.sum(),
    )


@pytest.mark.parametrize("components", [1, 2, 3])
@pytest.mark.parametrize("scale", [False, True])
def test_partial_least_squares(data, components, scale, model, agree):
    theirs = PLSRegression(components, scale=scale).fit(data["X"], data["y"])
    signs = np.sign(theirs.y_loadings_.T)
    options = {"standardise": "sample"} if scale else {}
    fit = model(data, "pls", terms=TERMS, components=components, at="new", **options)
    agree(
        fit,
        prediction=theirs.predict(data["new"]),
        x_weights=theirs.x_weights_.T * signs,
        x_scores=theirs.x_scores_.T * signs,
        x_loadings=theirs.x_loadings_.T * signs,
    )
    assert float(fit.component_r2[-1]) == pytest.approx(theirs.score(data["X"], data["y"]))


def test_two_stage(data, rng, model, agree):
    Z, w = data["X"], data["w"]
    x = (Z @ [1, 0.5, -1] + rng.normal(size=len(Z))).round(2)
    theirs = IV2SLS(data["y"], ones_and(np.c_[x, w]), ones_and(np.c_[w, Z])).fit()
    first = sm.OLS(x, ones_and(np.c_[w, Z])).fit()
    agree(
        model(data | {"x": x}, "2sls", terms=[1, "x", "w"], instruments=[1, "w", "X"]),
        beta=theirs.params,
        se=theirs.bse,
        p=theirs.pvalues,
        r2=theirs.rsquared,
        first_stage=first.params,
        first_stage_r2=first.rsquared,
        first_stage_f=first.compare_f_test(sm.OLS(x, ones_and(w)).fit())[0],
    )


@pytest.mark.parametrize("kernel", ["gaussian", "tricube"])
def test_local(data, kernel, model, agree):
    x, y = data["x"], data["y"]

    def around(x0, rows=slice(None)):
        d = abs(x[rows] - x0) / 9
        w = np.exp(-(d**2) / 2) if kernel == "gaussian" else np.clip(1 - d**3, 0, 1) ** 3
        return sm.WLS(y[rows], ones_and(x[rows]), w).fit().params

    options = {"method": "local", "bandwidth": 9, "kernel": kernel}
    agree(
        model(data, at=1.5, **options),
        beta=around(1.5),
        prediction=around(1.5) @ [1, 1.5],
        smoothed=[around(x0) @ [1, x0] for x0 in x],
    )
    agree(
        model(data, at=[0, 3], holdout=2, **options),
        prediction=[around(x0, slice(-2)) @ [1, x0] for x0 in (0, 3)],
        test_fitted=[around(x0, slice(-2)) @ [1, x0] for x0 in x[-2:]],
    )


@pytest.mark.parametrize(
    ("text", "curve"),
    [
        ("a*exp(-b*x)", lambda x, a, b: a * np.exp(-b * x)),
        ("a*x/(b + x)", lambda x, a, b: a * x / (b + x)),
        ("a*x^b", lambda x, a, b: a * x**b),
        ("a*sin(b*x) + cos(b)", lambda x, a, b: a * np.sin(b * x) + np.cos(b)),
        (
            "sqrt(a + x) - log(b)*atan(b*x)",
            lambda x, a, b: (a + x) ** 0.5 - np.log(b) * np.arctan(b * x),
        ),
        ("abs(-a)*log10(b + x) + a % 2", lambda x, a, b: a * np.log10(b + x) + a % 2),
    ],
)
def test_nonlinear(text, curve, rng, model, agree):
    x = np.arange(10) / 2
    y = (curve(x, 3, 0.6) + rng.normal(0, 0.03, 10)).round(3)
    beta, covariance = optimize.curve_fit(curve, x, y, [2.5, 0.5], xtol=1e-14, ftol=1e-14)
    jacobian = optimize.approx_fprime([2.5, 0.5], lambda b: curve(x, *b))
    agree(
        model({"x": x, "y": y}, "nonlinear", model=text, start={"a": 2.5, "b": 0.5}, at=7),
        rtol=1e-5,
        beta=beta,
        covariance=covariance,
        prediction=curve(7, *beta),
        first_step=np.linalg.lstsq(jacobian, y - curve(x, 2.5, 0.5))[0],
    )


def test_matrices(rng, model, agree):
    A, B, v = (rng.normal(size=size).round(1) for size in [(4, 4), (4, 2), 4])
    q, r = np.linalg.qr(B)
    expected = {
        "A + 2*A.T - eye(4)": A + 2 * A.T - np.eye(4),
        "v @ A @ B": v @ A @ B,
        "(A @ v) @ v": v @ A @ v,
        "A * A / 4": A * A / 4,
        "inv(A)": np.linalg.inv(A),
        "pinv(B @ B.T)": np.linalg.pinv(B @ B.T, 1e-10),
        "pinv(B.T)": np.linalg.pinv(B.T),
        "det(A) + trace(A)": np.linalg.det(A) + np.trace(A),
        "solve(A, v)": np.linalg.solve(A, v),
        "solve(A, B)": np.linalg.solve(A, B),
        "lstsq(column_stack(1, B), v)": np.linalg.lstsq(ones_and(B), v)[0],
        "outer(v, v^2) + diag(diag(A))": np.outer(v, v**2) + np.diag(np.diag(A)),
        "norm(A) + sum(B) + mean(v)": np.linalg.norm(A) + B.sum() + v.mean(),
        "max(abs(B)) + min(v) + rows(B)/columns(B)": abs(B).max() + v.min() + 2,
        "qr_q(B)": q * np.sign(np.diag(r)),
        "abs(qr_r(B))": abs(r),
        "singular_values(B.T)": np.linalg.svd(B, compute_uv=False),
        "cond(A)": np.linalg.cond(A),
    }
    results = {f"r{k}": text for k, text in enumerate(expected)}
    fit = model({"A": A, "B": B, "v": v}, "matrix", results=results)
    agree(fit, **{name: expected[text] for name, text in results.items()})


def test_sparse_bands(rng, model, agree):
    n, lam, i = 2000, int(rng.integers(2, 30)), np.arange(2000)
    differences = sparse.diags([1.0, -2.0, 1.0], [0, 1, 2], (n - 2, n))
    A = sparse.vstack([sparse.eye(n), lam * differences])
    b = np.r_[np.sin(i / 50) + 7 * i % 11, np.zeros(n - 2)]
    x = lsqr(A, b, atol=1e-14, btol=1e-14, iter_lim=10 * n)[0]
    bands = [
        {"stencil": [1], "target": "sin(i/50) + 7*i % 11"},
        {"stencil": ["lam", "-2*lam", "lam"]},
    ]
    fit = model({"lam": lam}, "sparse", size=n, bands=bands)
    agree(fit, beta=x, residual_norm=np.linalg.norm(b - A @ x), nonzeros=A.nnz, n=A.shape[0])


def test_sparse_triplets_are_within_their_bound(rng, model):
    rows, columns = np.repeat(np.arange(60), 3), rng.integers(0, 15, 180)
    values, b = rng.integers(-9, 9, 180), rng.integers(-9, 9, 60)
    data = {"r": rows, "c": columns, "v": values, "b": b}
    triplets = {"rows": "r", "columns": "c", "values": "v", "target": "b"}
    fit = model(data, "sparse", size=15, triplets=triplets)
    dense = {"A": sparse.coo_array((values, (rows, columns))).toarray(), "y": b}
    exact = model(dense, terms=["A"]).beta
    error = sum((Fraction(a) - b) ** 2 for a, b in zip(fit.beta, exact, strict=True))
    assert 0 < error <= fit.error_bound**2 < 1e-22


@pytest.mark.parametrize("df", [1, 2, 7, 30, 1000, 99_999])
def test_distributions(df):
    for t in (0, 0.001, 1, 2.5, 12, 35, 400, 1e9):
        ours = distributions.t_tails(Fraction(t), df)
        assert float(ours) == pytest.approx(2 * stats.t.sf(t, df), rel=1e-9, abs=1e-300)
        ours = distributions.f_tail(Fraction(t), 9, df)
        assert float(ours) == pytest.approx(stats.f.sf(t, 9, df), rel=1e-9, abs=1e-300)
    for level in (0.01, 0.95, 0.999999):
        ours = distributions.t_critical(Fraction(level), df)
        assert float(ours) == pytest.approx(stats.t.isf((1 - level) / 2, df), rel=1e-8)


def test_a_design_too_large_for_exact_elimination(model, agree):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(70, 55)), rng.normal(size=70)
    fit = model({"X": X, "y": y}, terms=["X"])
    agree(fit, beta=np.linalg.lstsq(X, y)[0], rank=55)
    assert 0 < max(map(abs, fit.orthogonality)) < 1e-60


@pytest.mark.parametrize("rank", [1, 9, 11, 12])
def test_rank_of_a_larger_matrix(rank, rng, model):
    A = rng.integers(-3, 4, (12, rank)) @ rng.integers(-3, 4, (rank, 14))
    A[:, 0] = 0
    assert model({"A": A}, "matrix", results={"k": "rank(A)"}).get("k") == np.linalg.matrix_rank(A)
