CALL = {
    "payoff": "european",
    "type": "call",
    "spot": 100,
    "strike": 100,
    "maturity": 1,
    "rate": 0.05,
    "vol": 0.2,
}
BLACK_SCHOLES = 10.4505835722
MARKET = """{"date": "2027-01-04", "curve": {"dates": ["2029-01-04"], "zero_rates": [0.03]},
             "underlyings": {"ABC": {"spot": 100, "vol": 0.2}}}"""
