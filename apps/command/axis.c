#include "axis.h"

#include <math.h>
#include <stdio.h>

axis axis_empty(const char *label) {
    return (axis){.low = INFINITY, .high = -INFINITY, .label = label};
}

void axis_include(axis *self, double value) {
    if (isfinite(value)) {
        self->low = fmin(self->low, value);
        self->high = fmax(self->high, value);
    }
}

/* A riskless trade gives a range of no width. */
void axis_settle(axis *self) {
    if (self->low > self->high)
        self->low = self->high = 0;
    double size = fmax(fabs(self->low), fabs(self->high));
    if (self->high - self->low <= fmax(1e-12 * size, 1e-300)) {
        double margin = self->is_log || size < 1e-290 ? 1 : 0.05 * size;
        self->low -= margin;
        self->high += margin;
    }
}

double axis_share(const axis *self, double value) {
    return fmin(fmax((value - self->low) / (self->high - self->low), 0), 1);
}

/* One, two or five times a power of ten; whole decades on a logarithmic axis. */
static double tick_step(const axis *self) {
    double rough = (self->high - self->low) / (MOST_TICKS - 1), power = pow(10, floor(log10(rough)));
    double step = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
    return self->is_log ? fmax(step, 1) : step;
}

int axis_ticks(const axis *self, tick ticks[MOST_TICKS]) {
    double step = tick_step(self), first = ceil(self->low / step);
    int count = 0;
    for (; count < MOST_TICKS && (first + count) * step <= self->high + 1e-9 * step; count++) {
        tick *each = &ticks[count];
        each->value = (first + count) * step;
        snprintf(each->label, sizeof each->label, self->is_log ? "1e%.0f" : "%.13g", each->value);
    }
    return count;
}
