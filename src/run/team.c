#include "run/team.h"

#include "error.h"

#include <string.h>

/* A limb leaves room in its word for the sum of 2^21 processes. */
enum { LIMB_BITS = 43, MESSAGE_WORDS = 128 };

__extension__ typedef unsigned __int128 wide_bits;

static gpumc_status add_up(const gpumc_team *team, uint64_t *words, size_t count) {
    return team->sum && team->sum(words, count, team->context) != 0
               ? mc_fail(GPUMC_FAILED, "the processes could not add up their sums")
               : GPUMC_OK;
}

static gpumc_status find_first(const gpumc_team *team, bool failed, int *rank) {
    for (int base = 0; base < team->size; base += 64) {
        uint64_t bits = failed && team->rank / 64 == base / 64 ? UINT64_C(1) << team->rank % 64 : 0;
        TRY(add_up(team, &bits, 1));
        if (bits) {
            *rank = base + __builtin_ctzll(bits);
            break;
        }
    }
    return GPUMC_OK;
}

static gpumc_status share_failure(const gpumc_team *team, gpumc_status status, bool everywhere) {
    uint64_t words[1 + MESSAGE_WORDS] = {status};
    char *message = (char *)(words + 1);
    (void)snprintf(message, MESSAGE_WORDS * sizeof *words, "%s", gpumc_error());
    int first = 0;
    TRY(find_first(team, status != GPUMC_OK, &first));
    if (team->rank != first)
        memset(words, 0, sizeof words);
    TRY(add_up(team, words, 1 + MESSAGE_WORDS));
    return everywhere ? mc_fail((gpumc_status)words[0], "%s", message)
                      : mc_fail((gpumc_status)words[0], "rank %d: %s", first, message);
}

gpumc_status mc_team_agree(const gpumc_team *team, gpumc_status status, uint64_t *news, size_t count) {
    if (team->size <= 1)
        return status;
    uint64_t words[1 + MOST_NEWS] = {status != GPUMC_OK};
    for (size_t i = 0; i < count; i++)
        words[1 + i] = news[i];
    TRY(add_up(team, words, 1 + count));
    for (size_t i = 0; i < count; i++)
        news[i] = words[1 + i];
    return words[0] ? share_failure(team, status, words[0] == (uint64_t)team->size) : GPUMC_OK;
}

static void split(const wide_sum *sums, int count, uint64_t (*limbs)[LIMBS]) {
    for (int i = 0; i < count; i++)
        for (int limb = 0; limb < LIMBS; limb++)
            limbs[i][limb] =
                (uint64_t)((wide_bits)sums[i] >> limb * LIMB_BITS) & ((UINT64_C(1) << LIMB_BITS) - 1);
}

/* Modulo 2^128, which is right for negative sums too. */
static void add_limbs(wide_sum *sums, int count, const uint64_t (*limbs)[LIMBS]) {
    for (int i = 0; i < count; i++)
        for (int limb = 0; limb < LIMBS; limb++)
            sums[i] = (wide_sum)((wide_bits)sums[i] + ((wide_bits)limbs[i][limb] << limb * LIMB_BITS));
}

void mc_totals_pack(const totals *sums, packed_totals *packed) {
    *packed = (packed_totals){sums->paths, sums->paying, sums->too_large, sums->not_finite, {{0}}, {{0}}};
    split(sums->sums, REPLICATES, packed->sums);
    split(sums->squares, 3, packed->squares);
}

static void add_packed(totals *sums, const packed_totals *more) {
    add_limbs(sums->sums, REPLICATES, more->sums);
    add_limbs(sums->squares, 3, more->squares);
    sums->paths += more->paths;
    sums->paying += more->paying;
    sums->too_large += more->too_large;
    sums->not_finite += more->not_finite;
}

gpumc_status mc_team_merge(const gpumc_team *team, packed_totals *mine, totals *const *targets,
                           size_t count) {
    TRY(add_up(team, (uint64_t *)mine, count * sizeof *mine / sizeof(uint64_t)));
    for (size_t i = 0; i < count; i++)
        add_packed(targets[i], &mine[i]);
    return GPUMC_OK;
}
