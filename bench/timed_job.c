#include "timed_job.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static constexpr double SECONDS_A_JOB = 0.15;
enum { FEWEST_CALLS = 3, MOST_CALLS = 201, TEXT_BYTES = 4096 };

typedef struct {
    gpumc_book *book;
    gpumc_options *options;
    char pi_method[16];
} job;

static void check(gpumc_status status) {
    if (status != GPUMC_OK) {
        fprintf(stderr, "%s\n", gpumc_error());
        exit(EXIT_FAILURE);
    }
}

static bool is_option(const char *name) {
    const gpumc_name *option = gpumc_option_names();
    while (option->name && strcmp(option->name, name) != 0)
        option++;
    return option->name != nullptr;
}

/* NOLINTBEGIN(misc-no-recursion): a mixed trade never asks for a book, so this is one level deep. */
static void read_job(const char *text, job *into);

static void add_mixed_trades(job *into, long count) {
    static const char *const kinds[] = {
        "payoff=european,spot=100,vol=%.4f",
        "payoff=digital,cash=10,spot=100,vol=%.4f",
        "payoff=asian,fixings=12,spot=100,vol=%.4f",
        "payoff=asian,fixings=52,spot=100,vol=%.4f",
        "payoff=barrier,barrier=70,barrier_type=down-out,spot=100,vol=%.4f",
        "payoff=barrier,barrier=160,barrier_type=up-out,fixings=50,spot=100,vol=%.4f",
        "payoff=basket,spot=100 95 105,weights=0.3 0.3 0.4,correlation=0.4,vol=0.2 0.3 %.4f",
        "payoff=worst-of,spot=110 105,correlation=0.6,vol=0.25 %.4f",
        "payoff=european,model=merton,jump_rate=0.5,jump_mean=-0.1,jump_vol=0.15,spot=100,vol=%.4f",
        "payoff=european,model=heston,spot=100,v0=0.04,theta=0.05,kappa=2,rho=-0.6,xi=%.4f",
    };
    unsigned short state[3] = {1, 2, 3};
    for (long i = 0; i < count; i++) {
        char text[TEXT_BYTES];
        const int used = snprintf(text, sizeof text, kinds[i % 10], 0.15 + 0.25 * erand48(state));
        const double strike = 90 + 20 * erand48(state), maturity = 0.25 + 1.75 * erand48(state);
        snprintf(text + used, sizeof text - (size_t)used, ",type=%s,strike=%.2f,maturity=%.3f,rate=0.03",
                 erand48(state) < 0.5 ? "call" : "put", strike, maturity);
        read_job(text, into);
    }
}

static void read_job(const char *text, job *into) {
    char copy[TEXT_BYTES], *rest;
    snprintf(copy, sizeof copy, "%s", text);
    bool has_row = false;
    for (char *value = strtok_r(copy, ",", &rest); value; value = strtok_r(nullptr, ",", &rest)) {
        const char *name = strsep(&value, "=");
        if (is_option(name)) {
            check(gpumc_options_set(into->options, name, value));
        } else if (value && strcmp(name, "pi") == 0) {
            snprintf(into->pi_method, sizeof into->pi_method, "%s", value);
        } else if (value && strcmp(name, "book") == 0) {
            add_mixed_trades(into, strtol(value, nullptr, 10));
        } else {
            check(has_row ? GPUMC_OK : gpumc_book_add(into->book, nullptr));
            check(gpumc_book_set(into->book, name, value));
            has_row = true;
        }
    }
}
/* NOLINTEND(misc-no-recursion) */

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static timing call(const job *work) {
    const double started = now();
    if (*work->pi_method) {
        gpumc_pi_result pi;
        check(gpumc_pi(work->pi_method, work->options, &pi));
        return (timing){1e3 * (now() - started), pi.estimate, pi.std_error, 0, pi.samples, 0, ""};
    }
    gpumc_results *results;
    check(gpumc_price(work->book, work->options, &results));
    const gpumc_result *total = &gpumc_results_summary(results)->total,
                       *first = gpumc_results_row(results, 0);
    timing got = {1e3 * (now() - started),
                  total->price,
                  total->std_error,
                  total->bias,
                  total->paths,
                  first->steps,
                  strcmp(first->precision, "single") == 0 ? "single" : "double"};
    gpumc_results_free(results);
    return got;
}

static int by_time(const void *left, const void *right) {
    const timing *a = left, *b = right;
    return (a->milliseconds > b->milliseconds) - (a->milliseconds < b->milliseconds);
}

timing time_job(const char *text) {
    job work = {gpumc_book_new(), gpumc_options_new(), ""};
    read_job(text, &work);
    call(&work);
    timing calls[MOST_CALLS];
    size_t count = 0;
    for (const double end = now() + SECONDS_A_JOB;
         count < FEWEST_CALLS || (count < MOST_CALLS && now() < end);)
        calls[count++] = call(&work);
    gpumc_book_free(work.book);
    gpumc_options_free(work.options);
    qsort(calls, count, sizeof *calls, by_time);
    return calls[count / 2];
}
