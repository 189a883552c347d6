#include "market/curves.h"

/* The stretch of a term structure that holds a time: the last one, for a time beyond them all. */
typedef struct {
    int end;      /* the point that closes it; point -1 is today */
    double share; /* of the way along it */
} stretch;

static stretch find_stretch(const series *points, double time) {
    size_t low = 0, high = points->count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (points->times[middle] < time)
            low = middle + 1;
        else
            high = middle;
    }
    double start = low ? points->times[low - 1] : 0;
    return (stretch){(int)low, (time - start) / (points->times[low] - start)};
}

/* Exact at both ends, and constant between equal ends. */
static double between(double start, double end, double share) {
    return share < 0.5 ? start + share * (end - start) : end - (1 - share) * (end - start);
}

double mc_log_discount(const series *log_discounts, double flat_rate, double time) {
    if (!log_discounts->count)
        return -flat_rate * time;
    stretch at = find_stretch(log_discounts, time);
    return between(at.end ? log_discounts->values[at.end - 1] : 0, log_discounts->values[at.end], at.share);
}

static double variance_to_expiry(const series *vols, int expiry) {
    return expiry < 0 ? 0 : vols->values[expiry] * vols->values[expiry] * vols->times[expiry];
}

double mc_total_variance(const series *vols, double time) {
    stretch at = find_stretch(vols, time);
    return between(variance_to_expiry(vols, at.end - 1), variance_to_expiry(vols, at.end), at.share);
}
