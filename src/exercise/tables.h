/* An exercise rule on the host, and the tables that carry it into a job; see kernels/exercise/rule.h. */
#ifndef GPUMC_EXERCISE_TABLES_H
#define GPUMC_EXERCISE_TABLES_H

#include "kernels/exercise/rule.h"
#include "plan/payoff_terms.h"
#include "run/work.h"

typedef enum { FOLLOW_RULE, FOLLOW_ON_EVEN_DATES, NOTE_PATHS, BOUND_RULE } exercise_task;

/* A contract points to this, so its scenarios share one rule. */
typedef struct exercise {
    exercise_task task;
    bool plain;          /* no control and no hedges */
    bool has_correction; /* see exercise/continuity.h */
    rule_layout layout;
    double scale;  /* the unit of price */
    float *tables; /* rule_dates and then rule_assets, in single precision */
    double *wide_tables;
    size_t table_reals;
    float *notes; /* for NOTE_PATHS */
} exercise;

enum {
    RULE_DATE_REALS = sizeof(rule_date) / sizeof(real),
    RULE_ASSET_REALS = sizeof(rule_asset) / sizeof(real)
};

/* The value at `to` of the cash dividends after `from` and up to `to`. As on the timeline, one
 * within rounding of a date falls on it. */
double mc_dividends_between(const contract *trade, const asset *a, double from, double to);

/* Fills in all of the rule that needs no paths. */
[[nodiscard]] gpumc_status mc_rule_outline(const contract *trade, const method *how, arena *pool,
                                           exercise *rule);

void mc_share_rule(const exercise *rule, program *code);

/* Returns the mean of the control, not discounted. */
double mc_put_exercise(builder *b);

bool mc_exercise_suits_sobol(const contract *trade, const gpumc_options *options);

/* Of a path, given the cost of its steps. */
double mc_exercise_cost(const contract *trade, double steps_cost);

#endif
