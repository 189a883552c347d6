target_sources(gpumc_objects PRIVATE
  average.c bridge.c builder.c correlation.c hedge_tables.c importance.c local_vol_terms.c
  method.c model_terms.c moments.c payoff_terms.c plan.c script.c timeline.c)
