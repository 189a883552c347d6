/* The sources of the kernels and the layer, by the names that they are included under. */
#ifndef GPUMC_USER_EMBEDDED_H
#define GPUMC_USER_EMBEDDED_H

extern const int mc_embedded_count;
extern const char *const mc_embedded_names[], *const mc_embedded_texts[];
extern const char mc_embedded_digest[]; /* the SHA-256 of each */

#endif
