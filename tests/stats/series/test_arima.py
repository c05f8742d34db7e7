import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter
from statsmodels.tsa.arima.model import ARIMA

from app.stats.ols import PerfectFit
from app.stats.problems import ExactDependence, TooFewRows
from app.stats.series.arima import Order, fit_arima

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
LENGTH, HORIZON = 120, 9


@pytest.mark.parametrize(
    ("order", "ar", "ma", "regressors"),
    [
        (Order(), [1], [1], 1),
        (Order(2, 0, 0), [1, -1.1, 0.5], [1], 0),
        (Order(0, 1, 2), [1, -1], [1, 0.5, 0.3], 0),
        (Order(1, 0, 1), [1, -0.7], [1, 0.4], 2),
        (Order(3, 1, 1), [1, -1.5, 0.7, -0.2], [1, 0.6], 1),
        (Order(1, 2, 0), [1, -2.4, 1.8, -0.4], [1], 0),
        (Order(0, 1, 1, 0, 1, 1, 4), [1, -1, 0, 0, -1, 1], [1, -0.4, 0, 0, -0.5, 0.2], 0),
        (Order(1, 0, 0, 1, 1, 0, 4), [1, -0.5, 0, 0, -1, 0.5], [1], 0),
    ],
)
def test_agrees_with_statsmodels(order, ar, ma, regressors):
    rng = np.random.default_rng(len(ar))
    x = rng.normal(size=(LENGTH + HORIZON, regressors))
    y = 3 + 2 * x[:LENGTH].sum(axis=1) + lfilter(ma, ar, rng.normal(size=LENGTH))
    past, future = (x[:LENGTH], x[LENGTH:]) if regressors else (None, None)
    seasonal = (order.seasonal_p, order.seasonal_d, order.seasonal_q, order.period if order.period > 1 else 0)
    model = ARIMA(y, past, (order.p, order.d, order.q), seasonal, trend="ctn"[order.differences])
    model.ssm.initial_variance = 1e9

    fit = fit_arima(y, order, past)
    forecast = fit.forecast(HORIZON, future)

    estimates = np.concatenate([fit.slopes, fit.terms, [fit.variance]])
    same_point, own_search = model.filter(estimates), model.fit(cov_type="approx")
    expected = same_point.get_forecast(HORIZON, exog=future)
    assert_allclose([fit.log_likelihood, fit.aic, fit.bic], [same_point.llf, same_point.aic, same_point.bic], rtol=1e-5)
    assert_allclose([forecast.values, forecast.standard_errors], [expected.predicted_mean, expected.se_mean], rtol=1e-4)
    assert fit.log_likelihood >= own_search.llf - 1e-3
    assert_allclose(estimates, own_search.params, atol=0.01)
    assert_allclose(fit.standard_errors[: order.terms], own_search.bse[len(fit.slopes) : -1], rtol=0.01)
    # The slopes have the errors of GLS, which leave out their vanishing covariance with the ARMA terms.
    assert_allclose(fit.standard_errors[order.terms :], own_search.bse[: len(fit.slopes)], rtol=0.1)


@pytest.mark.parametrize("seed", [1, 5])
def test_a_narrow_peak_is_found(seed):
    """More terms than white noise needs: the search from zero, and from cancelling roots, stops on a lower peak."""
    y = np.random.default_rng(seed).normal(size=60)
    model = ARIMA(y, order=(2, 0, 2))

    fit = fit_arima(y, Order(2, 0, 2))

    assert model.loglike(np.concatenate([fit.slopes, fit.terms, [fit.variance]])) > model.fit().llf + 1


def test_the_units_of_the_series_do_not_matter():
    y = lfilter([1, 0.4], [1, -0.6], np.random.default_rng(0).normal(size=80))

    assert_allclose(fit_arima(1e9 * y + 1e11, Order(1, 0, 1)).terms, fit_arima(y, Order(1, 0, 1)).terms, atol=1e-4)


@pytest.mark.parametrize(
    ("y", "x", "problem"),
    [
        (np.arange(20.0), None, PerfectFit),
        (np.array([1.0, 3, 2, 5]), None, TooFewRows),
        (np.sin(np.arange(20.0)), np.arange(20.0)[:, None], ExactDependence),
    ],
)
def test_refusals(y, x, problem):
    with pytest.raises(problem):
        fit_arima(y, Order(1, 1, 0), x)
