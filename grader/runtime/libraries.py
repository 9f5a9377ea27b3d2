"""The usual scientific libraries, and which of their modules a fork server loads ahead."""

SCIENCE = {
    "scipy": "scipy",
    "pandas": "pandas",
    "matplotlib": "matplotlib",
    "mpl_toolkits": "matplotlib",
    "pylab": "matplotlib",
    "sklearn": "scikit-learn",
    "statsmodels": "statsmodels",
    "sympy": "sympy",
    "seaborn": "seaborn",
}
"""The distribution to install for each name that can be imported."""

HEAVY = {
    "matplotlib": "matplotlib.pyplot matplotlib.backends.backend_agg",
    "pandas": "pandas pandas.io.formats.format pandas.io.formats.string",
    "scipy.linalg": "scipy.linalg scipy.sparse.linalg",
    "scipy.special": "scipy.special",
    "scipy.optimize": "scipy.optimize",
    "scipy.stats": "scipy.stats",
    "sklearn": """sklearn.linear_model sklearn.metrics sklearn.preprocessing
        sklearn.model_selection sklearn.pipeline sklearn.cross_decomposition""",
    "statsmodels": "statsmodels.api statsmodels.formula.api",
    "sympy": "sympy",
    "seaborn": "seaborn",
}
"""Modules that take too much time and memory to charge a script for, and what is loaded with each.

A script that imports one that is not loaded yet is started again where it is.
"""
