target_sources(gpumc_objects PRIVATE
  curves.c surface.c surface_between.c surface_black.c surface_fit.c surface_pde.c surface_quotes.c
  surface_report.c surface_screen.c surface_shift.c surface_spline.c)
target_sources(gpumc_objects PRIVATE dated_values.c json_node.c market.c quoted_surface.c read_quotes.c read_underlying.c)

# Lets their square roots vectorise.
set_source_files_properties(surface_spline.c ../plan/local_vol_terms.c TARGET_DIRECTORY gpumc_objects
  PROPERTIES COMPILE_OPTIONS -fno-math-errno)
