from typing import Any

import gpumc

terms: dict[str, Any] = {"type": "call", "spot": 100, "maturity": 1, "rate": 0.05, "vol": 0.2}

asian = gpumc.price(payoff="asian", strike=100, fixings=12, greeks=True, rel_tol=1e-4, **terms)
print(asian.price, asian.std_error, asian.delta[0])

ladder = gpumc.price_book({"payoff": "european", "strike": [90, 100, 110], **terms})
print([result.price for result in ladder], ladder.total.price)

prices = gpumc.paths(1000, payoff="european", strike=100, steps=50, **terms)
print(prices.shape, prices[:, -1, 0].mean())
