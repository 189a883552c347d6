/* The picture's layout, and its charts. */
#ifndef GPUMC_VIEW_PANELS_H
#define GPUMC_VIEW_PANELS_H

#include "canvas.h"
#include "command/axis.h"
#include "command/progress.h"

typedef struct {
    box area;
    axis x, y;
} panel;

void draw_heading(canvas *on, const char *headline, const char *details);

/* Draws the title of the left or right half, 0 or 1, and returns the room under it. */
box draw_half(canvas *on, int half, const char *title);

/* Fits the panel and its labels in `room`, and draws them and the grid. */
void panel_begin(panel *self, canvas *on, box room);
void panel_line(const panel *self, canvas *on, double x0, double y0, double x1, double y1, colour ink);

/* In the right half. `exact` may be NaN. */
void draw_convergence(canvas *on, const convergence *history, const char *counted, double exact);

#endif
