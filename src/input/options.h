/* The options of a run, checked. Zero means "the engine chooses" throughout. */
#ifndef GPUMC_INPUT_OPTIONS_H
#define GPUMC_INPUT_OPTIONS_H

#include <gpumc/gpumc.h>

enum { MAX_DEVICES = 64, MAX_STEPS = 1 << 16 };
#define MAX_PATHS UINT64_C(1000000000000000)

typedef enum { SAMPLER_AUTO, SAMPLER_SOBOL, SAMPLER_PSEUDO, SAMPLER_VENDOR } sampler_choice;
typedef enum { PRECISION_AUTO, PRECISION_SINGLE, PRECISION_DOUBLE } precision_choice;
typedef enum { DEVICE_AUTO, DEVICE_CPU, DEVICE_GPU, DEVICE_ALL, DEVICE_LIST } device_choice;

typedef enum {
    GREEKS_STANDARD = 1, /* any other choice includes these */
    GREEKS_CROSS_GAMMA = 2,
    GREEKS_CORRELATION = 4,
    GREEKS_HESTON = 8,
    GREEKS_VEGA_BY_EXPIRY = 16
} greek_choice;

struct gpumc_options {
    double tol, rel_tol;
    double budget; /* the most asset-steps that one trade may take to reach its tolerance */
    uint64_t paths, seed;
    sampler_choice sampler;
    precision_choice precision;
    bool plain, euler, no_upper_bound, keep_going;
    int steps;
    unsigned greeks; /* greek_choice bits */
    device_choice device;
    int device_count, devices[MAX_DEVICES]; /* for DEVICE_LIST; one GPU may be named twice */
    int threads, block_size;
    unsigned date_order; /* one date_order bit */
    char *keep;          /* columns to pass over, separated by commas */
    struct market *market;
    struct user_payoff *user_payoff; /* the first of a list */
    gpumc_progress_callback progress;
    void *progress_context;
    gpumc_team team; /* size 0 for a lone process */
};

extern const gpumc_options mc_default_options;

/* Refuses options that contradict each other. */
[[nodiscard]] gpumc_status mc_options_check(const gpumc_options *options);

#endif
