/* Decides whether the quotes that were set aside leave a surface, and describes them. */
#include "error.h"
#include "market/surface_parts.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A surface is refused if more than this share of its quotes near the forward are set aside. One is allowed
 * from MIN_QUOTES_FOR_ONE quotes on; among fewer, nothing tells which is wrong. */
static constexpr double MAX_REJECTED_SHARE = 0.2;
enum { MIN_QUOTES_FOR_ONE = 4 };

static const char *const status_texts[] = {
    [QUOTE_MISSING] = "no vol",
    [QUOTE_OUT_OF_RANGE] = "out of range; 20% is written 0.2",
    [QUOTE_OFF_SMILE] = "far from the strikes beside it",
    [QUOTE_CALENDAR_ARBITRAGE] = "total variance falls between this expiry and the one before or after",
    [QUOTE_BELOW_DIVIDENDS] = "the put is dearer than the cash dividends still to come allow",
    [QUOTE_NOT_FITTED] = "far from the fitted surface, which is free of arbitrage",
    [QUOTE_EXPIRY_REJECTED] = "most quotes of its expiry are set aside",
    [QUOTE_EXPIRY_OUT_OF_REACH] =
        "no strike is within 4.5 standard deviations of the forward; strikes are prices, not percentages",
};

static bool is_set_aside(quote_status status) {
    return status != QUOTE_FITTED && status != QUOTE_OUT_OF_REACH;
}

/* Far and missing quotes say nothing of whether the rest are right. */
static bool is_evidence(const quoted_expiry *expiry, size_t quote, quote_status status) {
    return status == QUOTE_OUT_OF_RANGE || status == QUOTE_EXPIRY_OUT_OF_REACH ||
           (status != QUOTE_MISSING && mc_wing_weight(mc_get_quote_distance(expiry, quote)) == 1);
}

rejection_count mc_count_rejections(const quoted_expiry *expiry, const quote_status *statuses) {
    rejection_count count = {0};
    for (size_t quote = 0; quote < expiry->count; quote++) {
        const bool counts = is_evidence(expiry, quote, statuses[quote]);
        count.total += counts;
        count.rejected += counts && is_set_aside(statuses[quote]);
    }
    return count;
}

/* Appends to `text` the first `limit` quotes that were set aside, those near the forward first. */
static void list_rejections(const quoted_expiry *expiries, size_t count, quote_status *const *statuses,
                            size_t limit, const char *separator, char *text, size_t capacity) {
    size_t listed = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < count; i++) {
            const quoted_expiry *expiry = &expiries[i];
            for (size_t quote = 0; quote < expiry->count; quote++) {
                const quote_status status = statuses[i][quote];
                const bool is_primary = status != QUOTE_EXPIRY_REJECTED && is_evidence(expiry, quote, status);
                if (!is_set_aside(status) || is_primary == pass || listed++ >= limit)
                    continue;
                const size_t used = strlen(text);
                (void)snprintf(text + used, capacity - used, "%sexpiry %.48s, strike %.15g: vol %g (%s)",
                               separator, expiry->label, expiry->strikes[quote], expiry->vols[quote],
                               status_texts[status]);
            }
        }
    }
    const size_t used = strlen(text);
    if (listed > limit)
        (void)snprintf(text + used, capacity - used, "%sand %zu more quotes", separator, listed - limit);
}

gpumc_status mc_check_rejections(const quoted_expiry *expiries, size_t count, quote_status *const *statuses) {
    rejection_count all = {0};
    bool has_fitted = false;
    for (size_t i = 0; i < count; i++) {
        const rejection_count own = mc_count_rejections(&expiries[i], statuses[i]);
        all.total += own.total;
        all.rejected += own.rejected;
        for (size_t quote = 0; quote < expiries[i].count; quote++)
            has_fitted |= statuses[i][quote] == QUOTE_FITTED;
    }
    if (has_fitted &&
        (double)all.rejected <= fmax(MAX_REJECTED_SHARE * (double)all.total, all.total >= MIN_QUOTES_FOR_ONE))
        return GPUMC_OK;
    char list[640] = "";
    list_rejections(expiries, count, statuses, 2, "; ", list, sizeof list);
    if (!all.rejected)
        return mc_fail(GPUMC_INVALID, "no quote can be fitted%s", list);
    return mc_fail(GPUMC_INVALID, "%zu of %zu quotes cannot be fitted, and the limit is %g%%%s", all.rejected,
                   all.total, 100 * MAX_REJECTED_SHARE, list);
}

const char *mc_describe_fit(const char *name, const quoted_expiry *expiries, size_t count,
                            const fit_report *report, arena *pool) {
    enum { MAX_LISTED = 20, LINE_SIZE = 384 };
    char text[(MAX_LISTED + 2) * LINE_SIZE], separator[LINE_SIZE];
    const quoted_expiry *worst = &expiries[report->expiry];
    (void)snprintf(text, sizeof text,
                   "%.64s: the vol surface's worst fit is %.1f basis points of vol, at expiry %.48s and "
                   "strike %.15g",
                   name, 1e4 * report->vol_error, worst->label, worst->strikes[report->quote]);
    (void)snprintf(separator, sizeof separator, "\n%.64s: set aside: ", name);
    list_rejections(expiries, count, report->statuses, MAX_LISTED, separator, text, sizeof text);
    return mc_arena_copy(pool, text, strlen(text) + 1);
}
