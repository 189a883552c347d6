#include "panels.h"

#include <math.h>

enum { MARGIN = 20, HEADING_HEIGHT = 100, LABEL_LETTERS = 9, LETTER_WIDTH = 6 };

static int text_scale(const canvas *on) {
    return on->width >= 1000 ? 2 : 1;
}

static int at_least_one(int size) {
    return size > 1 ? size : 1;
}

void draw_heading(canvas *on, const char *headline, const char *details) {
    int scale = text_scale(on);
    canvas_text(on, MARGIN, MARGIN, 0, scale + 1, INK, headline);
    canvas_text(on, MARGIN, MARGIN + (scale + 1) * TEXT_HEIGHT, 0, scale, GREY, details);
}

box draw_half(canvas *on, int half, const char *title) {
    int scale = text_scale(on), left = half * on->width / 2 + MARGIN, top = HEADING_HEIGHT / 4 * (scale + 2);
    canvas_text(on, left, top, 0, scale, INK, title);
    top += scale * TEXT_HEIGHT + MARGIN / 2;
    return (box){left, top, at_least_one(on->width / 2 - 2 * MARGIN),
                 at_least_one(on->height - top - MARGIN)};
}

static double across(const panel *self, double x) {
    return self->area.left + self->area.width * axis_share(&self->x, x);
}

static double down(const panel *self, double y) {
    return self->area.top + self->area.height * (1 - axis_share(&self->y, y));
}

void panel_begin(panel *self, canvas *on, box room) {
    int scale = text_scale(on), line = scale * TEXT_HEIGHT, labels = scale * LABEL_LETTERS * LETTER_WIDTH;
    box area = {room.left + labels, room.top, at_least_one(room.width - labels),
                at_least_one(room.height - 2 * line)};
    int bottom = area.top + area.height;
    self->area = area;
    axis_settle(&self->x);
    axis_settle(&self->y);
    tick ticks[MOST_TICKS];
    for (int i = 0, count = axis_ticks(&self->x, ticks); i < count; i++) {
        int x = (int)across(self, ticks[i].value);
        canvas_fill(on, (box){x, area.top, 1, area.height}, GRID);
        canvas_text(on, x, bottom + line / 3, 0.5, scale, GREY, ticks[i].label);
    }
    for (int i = 0, count = axis_ticks(&self->y, ticks); i < count; i++) {
        int y = (int)down(self, ticks[i].value);
        canvas_fill(on, (box){area.left, y, area.width, 1}, GRID);
        canvas_text(on, area.left - line / 3, y - line / 3, 1, scale, GREY, ticks[i].label);
    }
    canvas_text(on, area.left + area.width / 2, bottom + line + line / 3, 0.5, scale, GREY, self->x.label);
}

void panel_line(const panel *self, canvas *on, double x0, double y0, double x1, double y1, colour ink) {
    canvas_line(on, across(self, x0), down(self, y0), across(self, x1), down(self, y1), ink);
}

static double decades(const estimate *point) {
    return log10((double)point->paths);
}

static void draw_band(const panel *chart, canvas *on, const estimate *from, const estimate *to) {
    double left = across(chart, decades(from)), right = across(chart, decades(to));
    for (int x = (int)ceil(left); x < right; x++) {
        double share = (x - left) / (right - left), middle = from->price + share * (to->price - from->price);
        double reach = 2 * (from->std_error + share * (to->std_error - from->std_error));
        int top = (int)down(chart, middle + reach);
        canvas_fill(on, (box){x, top, 1, (int)down(chart, middle - reach) - top}, FAINT(GREEN, 50));
    }
}

void draw_convergence(canvas *on, const convergence *history, const char *counted, double exact) {
    const estimate *points = history->points;
    panel chart = {.x = axis_empty(counted), .y = axis_empty("")};
    chart.x.is_log = true;
    axis_include(&chart.y, exact);
    for (size_t i = 0; i < history->count; i++) {
        axis_include(&chart.x, decades(&points[i]));
        axis_include(&chart.y, points[i].price - 2.2 * points[i].std_error);
        axis_include(&chart.y, points[i].price + 2.2 * points[i].std_error);
    }
    axis_include(&chart.x, chart.x.low + 1); /* a decade always holds a tick */
    panel_begin(&chart, on, draw_half(on, 1, "Estimate, within two standard errors"));
    for (size_t i = 1; i < history->count; i++) {
        const estimate *from = &points[i - 1], *to = &points[i];
        draw_band(&chart, on, from, to);
        panel_line(&chart, on, decades(from), from->price, decades(to), to->price, GREEN);
    }
    if (isfinite(exact))
        panel_line(&chart, on, chart.x.low, exact, chart.x.high, exact, INK);
}
