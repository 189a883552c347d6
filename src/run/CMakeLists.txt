target_sources(gpumc_objects PRIVATE
  choice.c cpu.c devices.c gpu_context.c gpu_run.c launch_limits.c machine.c parallel.c sobol_table.c team.c
  totals.c watch.c)
