/* Panels with axes in an SVG picture. */
#ifndef GPUMC_COMMAND_CHART_H
#define GPUMC_COMMAND_CHART_H

#include "axis.h"

#include <stdio.h>

typedef struct {
    FILE *out;
    int place; /* from the left */
    const char *title;
    axis x, y;
} chart;

void picture_begin(FILE *out, int chart_count, const char *title, const char *subtitle);
void picture_end(FILE *out);

/* Settles the ranges, and draws the title, grid and labels. */
void chart_begin(chart *self);

/* A shape is a line through points. `style` is a class of the picture's style sheet. */
void chart_shape_begin(const chart *self, const char *style);
void chart_point(const chart *self, double x, double y);
void chart_shape_end(const chart *self);

#endif
