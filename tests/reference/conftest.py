import msgspec
import numpy as np
import pytest

from reference.problems import Options, solve


def as_text(value):
    if isinstance(value, dict):
        return {key: as_text(each) for key, each in value.items()}
    return [as_text(each) for each in value] if isinstance(value, list) else str(value)


@pytest.fixture(scope="session")
def model():
    """Solve as a spec does, from options that are all text. The default is a straight line."""

    def model(data, method="ols", **options):
        if method not in ("matrix", "sparse"):
            options.setdefault("response", "y")
            if method != "nonlinear":
                options.setdefault("terms", [1, "x"])
        converted = msgspec.convert(as_text({"method": method, **options}), Options, strict=False)
        return solve(converted, data)

    return model


@pytest.fixture(scope="session")
def agree():
    def agree(fit, rtol=1e-8, **expected):
        for name, value in expected.items():
            ours = np.array(fit.get(name), float)
            assert ours.shape == np.shape(value), name
            np.testing.assert_allclose(ours, value, rtol, rtol / 100, err_msg=name)

    return agree
