/* What the processes of a team tell each other, all of it through the team's sum. Every process must make the
 * same calls. Without a team they do nothing. */
#ifndef GPUMC_RUN_TEAM_H
#define GPUMC_RUN_TEAM_H

#include "run/totals.h"
#include <gpumc/gpumc.h>

enum { MOST_NEWS = 7 };

static inline int team_size(const gpumc_team *team) {
    return team->size > 1 ? team->size : 1;
}

/* Adds up `count` words of news. If `status` is a failure anywhere, every process gets the status and the
 * message of the first that failed. */
[[nodiscard]] gpumc_status mc_team_agree(const gpumc_team *team, gpumc_status status, uint64_t *news,
                                         size_t count);

/* Totals, in a form whose words can be added one by one with no carries. */
enum { LIMBS = 3 };
typedef struct {
    uint64_t paths, paying, too_large, not_finite;
    uint64_t sums[REPLICATES][LIMBS], squares[3][LIMBS];
} packed_totals;
static_assert(sizeof(totals) == (REPLICATES + 3) * sizeof(wide_sum) + 4 * sizeof(uint64_t),
              "every field of the totals is packed");

void mc_totals_pack(const totals *sums, packed_totals *packed);

/* Adds every process's `mine[i]` to `*targets[i]`. */
[[nodiscard]] gpumc_status mc_team_merge(const gpumc_team *team, packed_totals *mine, totals *const *targets,
                                         size_t count);

#endif
