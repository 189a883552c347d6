#include "run/machine.h"

#include "error.h"
#include "run/choice.h"
#include "run/cpu.h"
#include "run/gpu_run.h"
#include "run/parallel.h"
#include "run/team.h"

#include <stdlib.h>

/* Slices start at these efforts for each GPU processor or CPU thread, and then aim for SLICE_SECONDS. */
static constexpr double FIRST_PROCESSOR_SLICE = 3e8;
static constexpr double FIRST_THREAD_SLICE = 2e7;
static constexpr double SLICE_SECONDS = 0.05;
static constexpr double MOST_POINTS = 0x1p42; /* so that sharing them cannot overflow */
/* However long its paths, a slice has this many points for each GPU processor, which runs them side by side.
 */
enum { LEAST_PROCESSOR_POINTS = 4 };
enum { MOST_ITEMS = 1 << 15, MOST_QUEUED_BYTES = 64 << 20 };

gpumc_status mc_machine_open(machine *m, const gpumc_options *options, double cost) {
    const gpumc_team *team = &options->team;
    *m = (machine){.options = options};
    int processors = 0;
    const gpumc_status status = mc_choose_devices(m, cost, &processors);
    enum { ON_GPUS, PROCESSORS, NEWS };
    uint64_t news[NEWS] = {[ON_GPUS] = m->gpu_count > 0, [PROCESSORS] = (uint64_t)processors};
    TRY(mc_team_agree(team, status, news, NEWS));
    m->slice_effort = (double)news[PROCESSORS] * (m->gpu_count ? FIRST_PROCESSOR_SLICE : FIRST_THREAD_SLICE);
    m->least_points = news[PROCESSORS] * (m->gpu_count ? LEAST_PROCESSOR_POINTS : 1);
    /* The CPUs would hold up the GPUs, and their rounding differs. */
    if (news[ON_GPUS] != 0 && news[ON_GPUS] != (uint64_t)team_size(team))
        return mc_fail(GPUMC_FAILED, "only %d of %d ranks have a GPU; give each one, or use --device cpu",
                       (int)news[ON_GPUS], team->size);
    return GPUMC_OK;
}

void mc_machine_close(machine *m) {
    free(m->items);
    free(m->targets);
}

/* A point's cost, weighed by its kind of kernel. Desktop GPUs are very slow in double precision. */
static double point_effort(const machine *m, const program *code) {
    const double precision = code->single ? 1 : m->gpu_count ? 16 : 2;
    return REPLICATES * code->path_cost * precision * (code->draw == DRAW_IN_ORDER ? 1 : 3);
}

uint64_t mc_machine_room(const machine *m, const program *code) {
    if (m->target_count >= MOST_ITEMS || m->queued_bytes >= MOST_QUEUED_BYTES)
        return 0;
    const double points = fmax((m->slice_effort - m->queued_effort) / point_effort(m, code),
                               (double)m->least_points - (double)m->queued_points);
    /* Each process has about MOST_ITEMS pieces at the most. */
    const double most = fmin((double)MOST_ITEMS * TALLY_POINTS * team_size(&m->options->team), MOST_POINTS);
    return (uint64_t)fmax(fmin(points, most - (double)m->queued_points), 0) * REPLICATES;
}

static gpumc_status grow(machine *m) {
    const size_t capacity = m->capacity ? 2 * m->capacity : MOST_OUTPUTS;
    work *items = realloc(m->items, capacity * sizeof *items);
    if (!items)
        return mc_out_of_memory();
    m->items = items;
    totals **targets = realloc(m->targets, capacity * sizeof(totals *));
    if (!targets)
        return mc_out_of_memory();
    m->targets = targets;
    m->capacity = capacity;
    return GPUMC_OK;
}

gpumc_status mc_machine_queue(machine *m, const program *code, uint64_t first_path, uint64_t end_path,
                              totals *into, totals *extras) {
    if (first_path >= end_path)
        return GPUMC_OK;
    if (m->target_count + code->extra_outputs >= m->capacity)
        TRY(grow(m));
    const work item = {code, first_path, end_path};
    m->queued_bytes += code->bytes + code->shared_bytes;
    m->queued_cost += work_cost(&item);
    m->queued_effort += point_effort(m, code) * (double)points_of(end_path - first_path);
    m->queued_points += points_of(end_path - first_path);
    m->targets[m->target_count++] = into;
    for (size_t k = 0; k < code->extra_outputs; k++)
        m->targets[m->target_count++] = &extras[k];
    m->items[m->count++] = item;
    return GPUMC_OK;
}

/* Every worker takes a share of every item, so trades of any cost are balanced. The shares rotate, so that
 * items of a single point are spread too. */
static work share_of(const work *items, size_t i, int worker, int workers) {
    return work_share(&items[i], (i + (size_t)worker) % (size_t)workers, (uint64_t)workers);
}

typedef struct {
    const machine *m;
    const work *items;
    size_t count, outputs;
    work *shares;   /* [gpu][item] */
    tally *tallies; /* [gpu][output] */
    char faults[MAX_DEVICES][256];
} spread;

static void run_on_one_gpu(void *context, size_t gpu) {
    spread *s = context;
    const machine *m = s->m;
    work *shares = s->shares + gpu * s->count;
    for (size_t i = 0; i < s->count; i++)
        shares[i] = share_of(s->items, i, (int)gpu, m->gpu_count);
    const gpumc_status status =
        mc_gpu_run(m->gpus[gpu], shares, s->count, m->options->block_size, s->tallies + gpu * s->outputs);
    (void)snprintf(s->faults[gpu], sizeof s->faults[gpu], "%s", status == GPUMC_OK ? "" : gpumc_error());
}

static gpumc_status run_on_gpus(const machine *m, const work *items, size_t count, tally *tallies) {
    const size_t outputs = tally_count(items, count), cells = outputs * (size_t)m->gpu_count;
    spread s = {.m = m,
                .items = items,
                .count = count,
                .outputs = outputs,
                .shares = calloc(cells, sizeof(work)),
                .tallies = calloc(cells, sizeof(tally))};
    gpumc_status status = GPUMC_OK;
    if (s.shares && s.tallies) {
        mc_parallel_for((size_t)m->gpu_count, m->gpu_count, run_on_one_gpu, &s);
        for (int gpu = 0; gpu < m->gpu_count; gpu++)
            status = s.faults[gpu][0] ? mc_fail(GPUMC_FAILED, "%s", s.faults[gpu]) : status;
        for (size_t cell = 0; cell < cells; cell++)
            for (int word = 0; word < TALLY_WORDS; word++)
                tallies[cell % outputs].words[word] += s.tallies[cell].words[word];
    } else {
        status = mc_out_of_memory();
    }
    free(s.shares);
    free(s.tallies);
    return status;
}

static gpumc_status run_here(const machine *m, const work *items, size_t count, tally *tallies) {
    if (count == 0)
        return GPUMC_OK;
    if (m->gpu_count == 0)
        return mc_cpu_run(items, count, m->threads, tallies);
    if (m->gpu_count == 1)
        return mc_gpu_run(m->gpus[0], items, count, m->options->block_size, tallies);
    return run_on_gpus(m, items, count, tallies);
}

/* This process's share of the slice, cut where a tally could overflow. */
typedef struct {
    size_t count;
    work *pieces;
    size_t *targets; /* of each piece's first output */
    tally *tallies;
} own_work;

static gpumc_status run_own_share(const machine *m, own_work *own) {
    const gpumc_team *team = &m->options->team;
    const int size = team_size(team);
    const uint64_t longest = (uint64_t)TALLY_POINTS * REPLICATES;
    size_t most = 1;
    for (size_t i = 0; i < m->count; i++) {
        const work share = share_of(m->items, i, team->rank, size);
        most += (share.end_path / longest - share.first_path / longest + 1) * outputs_of(&share);
    }
    *own = (own_work){0, malloc(most * sizeof(work)), malloc(most * sizeof(size_t)),
                      calloc(most, sizeof(tally))};
    if (!own->pieces || !own->targets || !own->tallies)
        return mc_out_of_memory();
    for (size_t i = 0, target = 0; i < m->count; target += outputs_of(&m->items[i++]))
        for (work rest = share_of(m->items, i, team->rank, size); rest.first_path < rest.end_path;) {
            const uint64_t boundary = (rest.first_path / longest + 1) * longest;
            own->targets[own->count] = target;
            own->pieces[own->count++] =
                (work){rest.program, rest.first_path, boundary < rest.end_path ? boundary : rest.end_path};
            rest.first_path = boundary;
        }
    return run_here(m, own->pieces, own->count, own->tallies);
}

static void add_pieces(const own_work *own, totals *const *targets) {
    const tally *next = own->tallies;
    for (size_t i = 0; i < own->count; i++)
        for (size_t k = 0; k < outputs_of(&own->pieces[i]); k++)
            mc_totals_add(targets[own->targets[i] + k], next++,
                          own->pieces[i].end_path - own->pieces[i].first_path);
}

static uint64_t slice_fingerprint(const machine *m) {
    uint64_t hash = m->count;
    for (size_t i = 0; i < m->count; i++)
        hash = (hash ^ hash >> 29 ^ m->items[i].end_path) * UINT64_C(0x9E3779B97F4A7C15);
    return hash;
}

/* `seconds` becomes the team's mean, so that all make the next slice alike. */
static gpumc_status hear_from_team(machine *m, gpumc_status status, double *seconds) {
    const gpumc_team *team = &m->options->team;
    const uint64_t fingerprint = slice_fingerprint(m);
    enum { STOPS, MICROSECONDS, FINGERPRINTS, NEWS };
    uint64_t news[NEWS] = {
        [STOPS] = m->stop, [MICROSECONDS] = (uint64_t)(1e6 * *seconds), [FINGERPRINTS] = fingerprint};
    TRY(mc_team_agree(team, status, news, NEWS));
    m->stop = news[STOPS] != 0;
    *seconds = 1e-6 * (double)news[MICROSECONDS] / team_size(team);
    if (news[FINGERPRINTS] != fingerprint * (uint64_t)team_size(team))
        return mc_fail(GPUMC_FAILED, "the ranks disagree on the work; they need the same build and input");
    return GPUMC_OK;
}

/* An item's pieces are added here first, so a merge does not grow with the paths or with the team. */
static gpumc_status merge_with_team(machine *m, gpumc_status status, const own_work *own, double *seconds) {
    const size_t count = m->target_count;
    packed_totals *packed = calloc(count + 1, sizeof *packed);
    totals *sums = calloc(count + 1, sizeof *sums), **places = calloc(count + 1, sizeof(totals *));
    const bool has_room = packed && sums && places;
    status = hear_from_team(m, has_room ? status : mc_out_of_memory(), seconds);
    if (has_room && status == GPUMC_OK) {
        for (size_t i = 0; i < count; i++)
            places[i] = &sums[i];
        add_pieces(own, places);
        for (size_t i = 0; i < count; i++)
            mc_totals_pack(&sums[i], &packed[i]);
        status = mc_team_merge(&m->options->team, packed, m->targets, count);
    }
    free(packed);
    free(sums);
    free(places);
    return status;
}

gpumc_status mc_machine_run(machine *m) {
    const double started = mc_seconds();
    own_work own;
    gpumc_status status = run_own_share(m, &own);
    double seconds = mc_seconds() - started;
    if (m->options->team.sum)
        status = merge_with_team(m, status, &own, &seconds);
    else if (status == GPUMC_OK)
        add_pieces(&own, m->targets);
    free(own.pieces);
    free(own.targets);
    free(own.tallies);
    /* A part-filled slice may be all start-up, so only a full one tells the speed. */
    if (m->queued_effort > m->slice_effort / 2)
        m->slice_effort = m->queued_effort * fmin(fmax(SLICE_SECONDS / seconds, 0.125), 8);
    m->count = m->target_count = m->queued_bytes = m->queued_points = 0;
    m->queued_cost = m->queued_effort = 0;
    return status;
}
