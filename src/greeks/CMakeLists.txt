target_sources(gpumc_objects PRIVATE
  bumps.c net_spot.c fixed_error.c greeks.c pricing_equation.c scenarios.c sticky_strike.c survey.c twins.c)
