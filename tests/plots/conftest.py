import matplotlib as mpl
import matplotlib.pyplot as plt
import pytest

mpl.use("agg")


@pytest.fixture(autouse=True)
def isolate_matplotlib_state():
    with mpl.rc_context():
        yield
    plt.close("all")
