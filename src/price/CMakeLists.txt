target_sources(gpumc_objects PRIVATE
  check.c escrow.c importance_search.c pi.c price.c pricing.c results.c sample.c sampling.c simulate.c steps.c total.c unseen.c)
