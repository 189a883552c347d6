/* Lays out a job's tables. After a failure every call does nothing, so callers check once, at the end. */
#ifndef GPUMC_PLAN_BUILDER_H
#define GPUMC_PLAN_BUILDER_H

#include "kernels/job.h"
#include "plan/method.h"

/* A trade in one state of the market. */
typedef struct {
    const contract *trade;
    double start; /* the time that has passed */
} scenario;

typedef struct {
    const contract *trade;
    double start;
    const method *how;
    job header;
    char *bytes;
    size_t size, capacity;
    arena scratch;
    struct shared_table *shared_tables; /* each asset's latest, under local volatility */
    uint32_t free_cells;                /* the offset of unused cells in a local_vol_table */
    int free_cell_count;
    const struct step_hedge *next_hedge; /* of the step that is laid out next; see plan/hedge_tables.h */
    gpumc_status status;
} builder;

/* Each returns the table's offset. A new table is aligned; mc_add_reals continues the last. */
uint32_t mc_put_bytes(builder *b, const void *bytes, size_t size);
uint32_t mc_put_reals(builder *b, const void *doubles, size_t size);
uint32_t mc_add_reals(builder *b, const void *doubles, size_t size);

/* Fills room that mc_put_bytes made from nullptr. */
void mc_set_reals(builder *b, uint32_t offset, const void *doubles, size_t size);

/* Zeroed memory that lasts as long as the builder; nullptr after a failure. */
void *mc_scratch(builder *b, size_t count, size_t size);

/* What the kernels count an asset's price in. */
double mc_asset_unit(const contract *trade, const method *how, int i);

/* mc_timeline_times, in scratch memory. */
double *mc_step_times(builder *b);

#endif
