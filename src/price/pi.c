/* gpumc_pi: a "path" here is a run of samples, so that the pricer's drivers and sums serve unchanged. */
#include "error.h"
#include "kernels/catalogue.h"
#include "price/sampling.h"
#include "run/parallel.h"

#include <float.h>
#include <string.h>
#include <strings.h>

#define DEFAULT_SAMPLES UINT64_C(100000000)
static constexpr double SAMPLE_COST = 0.3;
enum { LONGEST_RUN = 2048, LEAST_RUNS = 1 << 15 };

typedef enum { PI_RANDOM, PI_SOBOL, PI_MIDPOINT, PI_METHODS } pi_method;

typedef struct {
    job header;
    alignas(JOB_ALIGNMENT) pi_terms terms;
} pi_job;

/* The whole runs, and then one shorter run of what is left. */
enum { WHOLE_RUNS, LAST_RUN, PARTS };

typedef struct {
    pi_method method;
    bool single;
    pi_job jobs[PARTS];
    sample parts[PARTS];
} pi_run;

static void read_result(const pi_run *r, gpumc_pi_result *result) {
    long double sum = 0;
    result->samples = 0;
    for (int part = 0; part < PARTS; part++) {
        sum += mc_totals_sum(&r->parts[part].sums);
        result->samples += r->parts[part].sums.paths * r->jobs[part].terms.run_length;
    }
    const double samples = (double)result->samples, pi = (double)(4 * sum / samples);
    result->estimate = pi;
    if (r->method == PI_RANDOM) {
        /* Half a point on each side keeps the error above 0 where all have landed alike. */
        const double inside = ((double)sum + 0.5) / (samples + 1);
        result->std_error = 4 * sqrt(inside * (1 - inside) / samples);
    } else if (r->method == PI_SOBOL) {
        estimate hits;
        mc_totals_estimate(&r->parts[WHOLE_RUNS].sums, &hits);
        result->std_error = 4 * mc_estimate_error(&hits) / r->jobs[WHOLE_RUNS].terms.run_length;
    } else if (result->samples == r->jobs[WHOLE_RUNS].terms.samples) {
        /* The rule's own error is the squared width over 12. */
        result->std_error = 1 / (12 * samples * samples) + 4 * (r->single ? FLT_EPSILON : DBL_EPSILON);
    } else {
        result->estimate = result->std_error = NAN; /* part of an integral says nothing of pi */
    }
}

static void describe(void *context, double share, gpumc_progress *state) {
    gpumc_pi_result now;
    read_result(context, &now);
    *state = (gpumc_progress){0, 1, share, 0, now.estimate, now.std_error, now.samples};
}

static void plan_part(pi_run *r, int part, const gpumc_options *options, pi_terms terms, uint64_t runs) {
    r->jobs[part] = (pi_job){{.seed = options->seed,
                              .model = lognormal_model,
                              .payoff = r->method == PI_MIDPOINT ? pi_midpoint_payoff : pi_points_payoff,
                              .assets = 1,
                              .sobol_dimensions = r->method == PI_SOBOL ? 2 : 0,
                              .terms = offsetof(pi_job, terms)},
                             terms};
    int draw = r->method == PI_SOBOL ? DRAW_BY_BRIDGE : DRAW_IN_ORDER;
    if (options->sampler == SAMPLER_VENDOR)
        draw = DRAW_FROM_VENDOR;
    r->parts[part].plan.code = (program){.job = &r->jobs[part].header,
                                         .bytes = sizeof(pi_job),
                                         .draw = draw,
                                         .single = r->single,
                                         .path_cost = SAMPLE_COST * terms.run_length + 1};
    r->parts[part].wanted = runs;
}

static void plan_parts(pi_run *r, const gpumc_options *options, uint64_t samples) {
    uint32_t length = 1;
    while (length < LONGEST_RUN && samples / length >= 2 * (uint64_t)LEAST_RUNS)
        length *= 2;
    const uint64_t runs = samples / length;
    const uint32_t rest = (uint32_t)(samples % length);
    plan_part(r, WHOLE_RUNS, options, (pi_terms){samples, 0, length}, runs);
    plan_part(r, LAST_RUN, options, (pi_terms){samples, (double)(samples - rest), rest}, rest != 0);
    r->parts[LAST_RUN].first_path = r->method == PI_MIDPOINT ? 0 : points_of(runs) * REPLICATES;
}

static gpumc_status choose_method(const char *name, const gpumc_options *options, pi_method *chosen) {
    static const char *const names[PI_METHODS] = {"random", "sobol", "midpoint"};
    pi_method named = 0;
    while (named < PI_METHODS && strcasecmp(name, names[named]) != 0)
        named++;
    if (named == PI_METHODS)
        return mc_fail(GPUMC_INVALID, "--method: '%.40s' is not one of random, sobol, midpoint", name);
    *chosen = named == PI_RANDOM && options->sampler == SAMPLER_SOBOL ? PI_SOBOL : named;
    if (*chosen != PI_RANDOM && options->sampler != SAMPLER_AUTO &&
        (*chosen == PI_MIDPOINT || options->sampler != SAMPLER_SOBOL))
        return mc_fail(GPUMC_INVALID, "--sampler contradicts --method %s", names[*chosen]);
    return GPUMC_OK;
}

static gpumc_status sample_parts(sampling *run, pi_run *r, const gpumc_options *options) {
    const double cost = sample_cost_owed(&r->parts[WHOLE_RUNS]);
    TRY(mc_machine_open(&run->devices, options, cost));
    mc_sampling_begin(run, cost);
    for (int part = 0; part < PARTS; part++)
        TRY(mc_sampling_add(run, &r->parts[part]));
    return mc_sampling_flush(run);
}

gpumc_status gpumc_pi(const char *method_name, const gpumc_options *options, gpumc_pi_result *result) {
    if (!method_name || !result)
        return mc_fail(GPUMC_INVALID, "gpumc_pi needs a method, and a place for the result");
    *result = (gpumc_pi_result){.estimate = NAN, .std_error = NAN};
    options = options ? options : &mc_default_options;
    TRY(mc_options_check(options));
    const double started = mc_seconds();
    pi_run r = {0};
    TRY(choose_method(method_name, options, &r.method));
    uint64_t samples = options->paths ? options->paths : DEFAULT_SAMPLES;
    if (r.method == PI_SOBOL)
        samples = mc_round_paths(&(method){.sobol = true}, (double)samples);
    /* Single precision moves the circle's edge by up to 1e-7, which these counts cannot see. */
    const double most_in_single[PI_METHODS] = {1e12, 1e8, 0};
    r.single = options->precision == PRECISION_AUTO ? (double)samples <= most_in_single[r.method]
                                                    : options->precision == PRECISION_SINGLE;
    plan_parts(&r, options, samples);

    sampling run = {.describe = describe, .context = &r};
    const gpumc_status status = sample_parts(&run, &r, options);
    mc_machine_close(&run.devices);
    if (status == GPUMC_OK || status == GPUMC_INTERRUPTED)
        read_result(&r, result);
    memcpy(result->device, run.devices.name, sizeof result->device);
    result->seconds = mc_seconds() - started;
    return status;
}
