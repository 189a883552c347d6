/* The range and ticks of a chart's axis. */
#ifndef GPUMC_COMMAND_AXIS_H
#define GPUMC_COMMAND_AXIS_H

typedef struct {
    double low, high;
    bool is_log; /* values are then given as their base-10 logarithms */
    const char *label;
} axis;

enum { MOST_TICKS = 8 };

typedef struct {
    double value;
    char label[32];
} tick;

/* An axis that holds nothing yet, and a way to widen it. */
axis axis_empty(const char *label);
void axis_include(axis *self, double value);

/* Gives the range some width, which the next two need. */
void axis_settle(axis *self);

/* Where the value lies, from 0 to 1. */
double axis_share(const axis *self, double value);

/* Returns their number. */
int axis_ticks(const axis *self, tick ticks[MOST_TICKS]);

#endif
