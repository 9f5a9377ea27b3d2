import pytest

from grader.errors import SandboxError
from grader.sandbox.records import Input

SCIENCE = """
import matplotlib.pyplot as plt, os, pandas as pd, scipy.interpolate, scipy.stats
import statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
table = pd.read_csv("data.csv")
fit = smf.ols("y ~ x", table).fit()
str(fit.summary()), str(table.describe())
cross_val_score(LinearRegression(), table[["x"]], table.y, cv=2, n_jobs=-1)
slopes = fit.params["x"], scipy.stats.linregress(table.x, table.y).slope
print(*(round(slope, 4) for slope in slopes), plt.get_fignums())
table.plot("x", "y", title=r"$\\beta$")
plt.savefig("fit.png")
plt.show()
print(os.path.getsize("fit.png") > 1000)
def means():
    return table.mean()
"""


@pytest.mark.parametrize("tier", ["newest", "absent"])
def test_promised_packages_work(new_box, tier):
    data = Input(files={"data.csv": "x,y\n0,1\n1,4\n2,4\n3,7\n"}, call=("means", []))
    packages = ("matplotlib", "pandas", "scikit-learn", "scipy", "statsmodels")
    with new_box(tier, packages) as box, box.session(SCIENCE, data, cpu=30) as session:
        for run in (session.first, *session.run([data])):
            assert (run.crash, run.stdout, run.returned) == (None, "1.8 1.8 []\nTrue\n", [1.5, 4])


@pytest.mark.parametrize("tier", ["newest", "off"])
def test_a_missing_package_is_named(new_box, tier):
    with (
        new_box(tier, ("not_installed",)) as box,
        pytest.raises(SandboxError, match="pip install not-installed"),
    ):
        box.run("")


def test_a_broken_package_is_named(new_box, tmp_path, monkeypatch):
    (tmp_path / "broken-1.dist-info").mkdir()
    (tmp_path / "broken-1.dist-info/METADATA").write_text("Name: broken\nVersion: 1\n")
    (tmp_path / "broken.py").write_text("raise ImportError('built for another numpy')")
    monkeypatch.syspath_prepend(tmp_path)
    with new_box("newest", ("broken",)) as box, pytest.raises(SandboxError, match="another numpy"):
        box.run("")
