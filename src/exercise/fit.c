#include "exercise/fit.h"

#include "error.h"
#include "exercise/continuity.h"
#include "exercise/dates.h"
#include "plan/moments.h"

/* A fit takes fewer paths, down to the fewest, to keep its notes within this. */
static constexpr double USUAL_NOTE_BYTES = 1e9;

/* And to keep within this share of a budget that was given. */
static constexpr double BUDGET_SHARE = 0.5;

/* Relative to the price. Below it, a Greek's moves go past the prices that a fit has seen. */
static constexpr double STILL_DEVIATION = 2e-3;

/* Enough for a scheme with step bias to show where exercise is best. */
enum { FEWEST_STEPS = 32 };

enum { NOTE_ALIGNMENT = 128, USUAL_SIZE_BITS = 6 };

/* The first of put_script_terms. They add up to 1. */
enum { SCRIPT_MONEY_SPLINES = 6 };

/* A rule's loss falls as one over the paths, and a finer tolerance deserves a smaller loss. */
static int path_count(const contract *trade, const gpumc_options *options, rule_layout layout,
                      double path_cost) {
    const double relative = options->tol > 0 ? 10 * options->tol / trade->assets->spot : options->rel_tol;
    const double care = options->paths ? sqrt((double)options->paths / 0x1p16)
                        : relative > 0 ? fmax(1e-3 / relative, 1)
                                       : 1;
    const double usual = term_count(layout) > OWN_TERMS ? 16384 : 8192;
    const double path_bytes = (layout.last_date + 1.0) * note_count(layout) * sizeof(float);
    const double affordable = options->budget > 0 ? BUDGET_SHARE * options->budget / path_cost : INFINITY;
    const double chunks = fmin(fmin(usual * care, affordable), USUAL_NOTE_BYTES / path_bytes) / FIT_CHUNK;
    return (int)fmin(fmax(chunks, FEWEST_FIT_CHUNKS), MOST_FIT_CHUNKS) / PRODUCT_CHUNKS * PRODUCT_CHUNKS *
           FIT_CHUNK;
}

static gpumc_status choose_paths(const fit *f, const gpumc_options *options) {
    rule_layout *layout = &f->rule->layout;
    const double path_cost =
        mc_path_cost(f->trade, &f->how) + (double)layout->last_date * term_count(*layout);
    layout->paths = path_count(f->trade, options, *layout, path_cost);
    if (layout->paths * path_cost <= mc_exercise_allowance(options, INFINITY))
        return GPUMC_OK;
    return mc_fail(GPUMC_FAILED,
                   "fitting its exercise rule on %d dates needs %.3g asset-steps, and the --budget is %.3g; "
                   "raise that or use fewer dates",
                   layout->last_date, layout->paths * path_cost, options->budget);
}

static size_t product_count(rule_layout layout) {
    return (size_t)layout.last_date * (size_t)(term_count(layout) * term_count(layout));
}

static void measure(fit *f) {
    const rule_layout layout = f->rule->layout;
    const size_t dates = (size_t)layout.last_date + 1;
    f->sum_bytes =
        (STEP_COUNTS + product_count(layout) + dates * (size_t)term_count(layout)) * sizeof(uint64_t);
    f->rule_bytes = dates * RULE_DATE_REALS * sizeof(float);
    f->bytes = f->sum_bytes + f->rule_bytes +
               ((size_t)layout.paths + notes_place(layout, layout.last_date + 1, 0)) * sizeof(float) +
               NOTE_ALIGNMENT;
}

gpumc_status mc_fit_lay_out(fit *f, char *memory, regression *r) {
    const rule_layout layout = f->rule->layout;
    const size_t head = (f->sum_bytes + f->rule_bytes + NOTE_ALIGNMENT - 1) / NOTE_ALIGNMENT * NOTE_ALIGNMENT;
    exercise noting = *f->rule;
    noting.task = NOTE_PATHS;
    noting.plain = false;
    noting.notes = (float *)(memory + head) + layout.paths;
    *r = (regression){.layout = layout,
                      .notes = noting.notes,
                      .rule = memory + f->sum_bytes,
                      .steps = (uint64_t *)memory,
                      .products = (uint64_t *)memory + STEP_COUNTS,
                      .projections = (uint64_t *)memory + STEP_COUNTS + product_count(layout),
                      .values = (float *)(memory + head)};
    contract trade = *f->trade;
    trade.exercise = &noting;
    return mc_plan_build(&(scenario){.trade = &trade}, &f->how, &f->noting);
}

gpumc_status mc_fit_refuse(const fit *f, const char *device) {
    return mc_fail(GPUMC_FAILED,
                   "fitting its exercise rule on %d dates needs %.0f MB, which the %s does not have free; "
                   "use fewer dates",
                   f->rule->layout.last_date, ceil((double)f->bytes / 1e6), device);
}

gpumc_status mc_study_method(const contract *trade, const gpumc_options *options, arena *pool, method *how) {
    gpumc_options plain = *options;
    plain.plain = true;
    plain.sampler = SAMPLER_PSEUDO;
    TRY(mc_method_choose(trade, &plain, false, pool, how));
    how->single = true;
    return GPUMC_OK;
}

static gpumc_status fit_once(fit *f, const machine *devices) {
    gpumc_status status = GPUMC_OK;
#if GPU_HAS_DEVICES
    if (devices->gpu_count)
        status = mc_fit_on_gpu(f, devices->gpus[0], devices->options->block_size);
#endif
    if (devices->gpu_count == 0)
        status = mc_fit_on_cpu(f, devices->threads);
    mc_plan_free(&f->noting);
    return status;
}

static double note_mean(const float *date, int note) {
    return date[offsetof(rule_date, shift) / sizeof(real) + (size_t)note];
}

static double note_deviation(const float *date, int note) {
    const double scale = date[offsetof(rule_date, scale) / sizeof(real) + (size_t)note];
    return scale > 0 ? 1 / scale : 0;
}

typedef struct {
    double size, deviation; /* of what a user's payoff has paid and offers */
} offers;

/* Each is the largest on any date. */
static offers measure_offers(const exercise *rule) {
    offers most = {0};
    for (int date = 0; date <= rule->layout.last_date; date++) {
        const float *row = rule->tables + (ptrdiff_t)date * RULE_DATE_REALS;
        const double deviation = note_deviation(row, NOTE_SURPLUS) + note_deviation(row, NOTE_CASH);
        const double size = fabs(note_mean(row, NOTE_SURPLUS)) + fabs(note_mean(row, NOTE_CASH)) + deviation;
        most.size = fmax(most.size, size);
        most.deviation = fmax(most.deviation, deviation);
        if (note_deviation(row, NOTE_OPEN) > 0) /* Only some paths have the offer. */
            most.deviation = fmax(most.deviation, fabs(note_mean(row, NOTE_SURPLUS)));
    }
    return most;
}

/* A user's payoff may be of any size, and the regression's sums have a fixed point. True if the unit changes.
 */
static bool rescales(fit *f) {
    const double size = measure_offers(f->rule).size;
    if (!isnormal(size) || fabs(log2(size)) < USUAL_SIZE_BITS)
        return false;
    f->how.scale = f->rule->scale = ldexp(f->rule->scale, ilogb(size));
    return true;
}

static bool barely_moves(const fit *f) {
    const offers seen = measure_offers(f->rule);
    const double deviation = sqrt(mc_largest_variance(f->trade, f->trade->maturity));
    return deviation < STILL_DEVIATION && seen.deviation <= 2 * STILL_DEVIATION * seen.size;
}

/* Where next to nothing is random, the notes' means are those of the one path, and the best rule is a date. A
 * fitted value of waiting would stay behind when a Greek moves the market, and pick another date. */
static void fix_best_date(exercise *rule) {
    double best = -INFINITY;
    for (int date = rule->layout.last_date; date >= 0; date--) {
        float *row = rule->tables + (ptrdiff_t)date * RULE_DATE_REALS;
        const double offer = note_mean(row, NOTE_CASH) + note_mean(row, NOTE_SURPLUS);
        const bool stops = date == rule->layout.last_date || (note_mean(row, NOTE_OPEN) > 0 && offer > best);
        best = stops ? offer : best;
        float *coefficients = row + offsetof(rule_date, coefficients) / sizeof(real);
        for (int term = 0; term < MOST_TERMS; term++)
            coefficients[term] = term >= SCRIPT_MONEY_SPLINES ? 0 : (float)(stops ? -FAR : FAR);
    }
}

gpumc_status mc_exercise_prepare(contract *trade, const gpumc_options *options, const machine *devices,
                                 arena *pool) {
    if (!mc_has_early_exercise(trade))
        return GPUMC_OK;
    fit f = {.trade = trade, .rule = ARENA_NEW(pool, exercise, 1)};
    if (!f.rule)
        return mc_out_of_memory();
    TRY(mc_study_method(trade, options, pool, &f.how));
    for (f.how.level = 0; f.how.inexact && method_steps(&f.how) < FEWEST_STEPS;)
        f.how.level++;
    TRY(mc_rule_outline(trade, &f.how, pool, f.rule));
    f.how.scale = f.rule->scale;
    f.rule->plain = options->plain;
    f.rule->has_correction = mc_has_continuity_correction(trade, options);
    trade->exercise = f.rule;
    TRY(choose_paths(&f, options));
    measure(&f);
    TRY(fit_once(&f, devices));
    if (f.rule->layout.scripted && rescales(&f))
        TRY(fit_once(&f, devices));
    if (f.rule->layout.scripted && barely_moves(&f))
        fix_best_date(f.rule);
    for (size_t k = 0; k < f.rule->table_reals; k++)
        f.rule->wide_tables[k] = f.rule->tables[k];
    return GPUMC_OK;
}
