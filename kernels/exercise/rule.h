/* An exercise rule, and the tables of a job that fits, follows or bounds it.
 *
 * Date 0 is today. Values are in money of the last date. The rule is the same in every scenario, so that a
 * Greek moves the market and not the rule. */
#ifndef GPUMC_EXERCISE_RULE_H
#define GPUMC_EXERCISE_RULE_H

#include "kernels/job.h"

/* What is noted of a path on a date. The leader is the asset with the highest price, and the rest are its
 * rivals. A gain is a hedge's move up to the next date, less its mean. */
enum {
    NOTE_SURPLUS,  /* of exercise over NOTE_EUROPEAN */
    NOTE_EUROPEAN, /* Black's formula on the leader */
    NOTE_MONEY,    /* rises into the money */
    NOTE_OPEN,     /* 0 where waiting is surely as good as exercise, and else 1 */
    NOTE_DELTA,
    NOTE_BEND,
    NOTE_OWN_GAIN,
    OWN_NOTES,
    NOTE_DEVIATION = OWN_NOTES,
    NOTE_VARIANCE_GAIN,
    VARIANCE_NOTES,
    NOTE_NEAR = VARIANCE_NOTES, /* the rivals' closeness to the leader, summed */
    NOTE_NEARER,                /* its squares */
    NOTE_NEAREST,               /* its fourth powers */
    NOTE_RIVAL_VARIANCE,
    NOTE_GROWTH,
    NOTE_NEAR_GAIN,
    NOTE_NEARER_GAIN,
    RIVAL_NOTES
};

/* A user's payoff has no European: its baseline is the cash paid so far. It has features in place of the
 * other notes, and its money twice, so as to scale one by all paths and not by the open ones. */
enum { NOTE_CASH = NOTE_EUROPEAN, NOTE_WIDE_MONEY = NOTE_GROWTH };
enum { FIXED_FEATURES = 2, SCRIPT_FEATURES = 7 };

/* The sizes of the groups in basis.h. */
enum { OWN_TERMS = 20, VARIANCE_TERMS = 12, RIVAL_TERMS = 26, SCRIPT_TERMS = 60, MOST_TERMS = SCRIPT_TERMS };

/* Notes are stored as [date][chunk][note][path in the chunk]. */
enum { FIT_CHUNK = 128 };

/* Paths from here on fit the rule, and from the next on nest in the upper bound. Prices stay far below. */
#define FIRST_FIT_PATH ((uint64_t)1 << 62)
#define FIRST_NESTED_PATH ((uint64_t)1 << 63)

typedef struct {
    int32_t by_variance, by_rivals; /* the groups of terms besides the first */
    int32_t scripted, european_is_exact;
    int32_t last_date, paths;
} rule_layout;

/* The four tables below are aligned, so that a GPU loads four floats at once. */
typedef struct __attribute__((aligned(16))) {
    real discount;
    real wait_base; /* waiting a date is worth this, plus the leader's `wait_slope` times its price */
    real reach;     /* a rival is close while its gap in log price, times this, is under 1 */
    real unused;
    real shift[RIVAL_NOTES], scale[RIVAL_NOTES]; /* bring each note near 1 */
    real coefficients[MOST_TERMS];
} rule_date;

/* From a date to the last. */
typedef struct __attribute__((aligned(16))) {
    real log_growth, dividends;
    real variance_base, variance_slope;
    real wait_slope;
    real correction_yield; /* see add_continuity_correction */
    real unused[2];
} rule_asset;

typedef struct __attribute__((aligned(16))) {
    real discount, may_exercise;
    real hedged, variance_hedged;       /* 1 if the means up to the next date are known */
    real log_growth, deviation, escrow; /* to the last date, for the European control */
    real correction_interest;
} market_date;

/* The means on the next date. */
typedef struct __attribute__((aligned(16))) {
    real growth; /* less 1 */
    real dividends;
    real variance_base, variance_slope;
} market_asset;

typedef struct {
    float *notes; /* of a fit, on the device that runs it; else NULL */
    rule_layout layout;
    int32_t controlled;
    int32_t most_batches;   /* of nested paths */
    float dispersion;       /* of the log prices that the fit starts from */
    float correction_scale; /* of the continuity correction; 0 for none */
    uint32_t rule_assets;   /* after the rule_dates, in the job's shared tables */
    uint32_t market_dates, market_assets;
} exercise_terms;

GPU_HOST_FUNCTION int note_count(rule_layout layout) {
    return layout.by_rivals || layout.scripted ? (int)RIVAL_NOTES
           : layout.by_variance                ? (int)VARIANCE_NOTES
                                               : (int)OWN_NOTES;
}

GPU_HOST_FUNCTION int term_count(rule_layout layout) {
    return layout.scripted ? SCRIPT_TERMS
                           : OWN_TERMS + layout.by_variance * VARIANCE_TERMS + layout.by_rivals * RIVAL_TERMS;
}

GPU_HOST_FUNCTION size_t notes_place(rule_layout layout, int date, int chunk) {
    return ((size_t)date * (size_t)layout.paths + (size_t)chunk * FIT_CHUNK) * (size_t)note_count(layout);
}

#endif
