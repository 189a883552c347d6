#include "chart.h"
#include "text.h"

#include <math.h>
#include <stdlib.h>

enum { PANEL_WIDTH = 400, HEIGHT = 400, LEFT = 82, WIDTH = 296, TOP = 100, BOTTOM = 344 };

static const char STYLE[] = "text{font:12px sans-serif;fill:#444}"
                            ".title{font-size:18px;font-weight:bold;fill:#111}"
                            ".heading{font-size:13px;font-weight:bold;fill:#111}"
                            ".grid{stroke:#e4e4e4}"
                            "polyline{fill:none;stroke-linejoin:round}"
                            ".band{fill:#2b6cb0;fill-opacity:.2}"
                            ".bar{fill:#2b6cb0;fill-opacity:.75}"
                            ".line{stroke:#2b6cb0;stroke-width:2}"
                            ".mark{stroke:#c05621;stroke-width:1.5;stroke-dasharray:5 3}"
                            ".asset0,.asset1,.asset2{stroke-opacity:.45}"
                            ".asset0{stroke:#2b6cb0}.asset1{stroke:#2f855a}.asset2{stroke:#805ad5}";

static void write_text(FILE *out, double x, double y, const char *attributes, const char *text) {
    char *printable = text_printable(text);
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, attributes);
    for (const char *at = printable; *at; at++) {
        if (*at == '<' || *at == '>' || *at == '&')
            fprintf(out, "&#%d;", *at);
        else
            fputc(*at, out);
    }
    fputs("</text>\n", out);
    free(printable);
}

void picture_begin(FILE *out, int chart_count, const char *title, const char *subtitle) {
    int width = chart_count * PANEL_WIDTH;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\">\n"
            "<style>%s</style>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            width, HEIGHT, width, HEIGHT, STYLE);
    write_text(out, 20, 32, "class=\"title\"", title);
    write_text(out, 20, 53, "", subtitle);
}

void picture_end(FILE *out) {
    fputs("</svg>\n", out);
}

static double left_of(const chart *self) {
    return self->place * PANEL_WIDTH + LEFT;
}

static double across(const chart *self, double x) {
    return left_of(self) + WIDTH * axis_share(&self->x, x);
}

static double down(const chart *self, double y) {
    return BOTTOM - (BOTTOM - TOP) * axis_share(&self->y, y);
}

static void draw_ticks(const chart *self, const axis *along) {
    bool is_x = along == &self->x;
    tick ticks[MOST_TICKS];
    for (int i = 0, count = axis_ticks(along, ticks); i < count; i++) {
        double value = ticks[i].value;
        const char *label = ticks[i].label;
        chart_shape_begin(self, "grid");
        chart_point(self, is_x ? value : self->x.low, is_x ? self->y.low : value);
        chart_point(self, is_x ? value : self->x.high, is_x ? self->y.high : value);
        chart_shape_end(self);
        if (is_x)
            write_text(self->out, across(self, value), BOTTOM + 18, "text-anchor=\"middle\"", label);
        else
            write_text(self->out, left_of(self) - 6, down(self, value) + 4, "text-anchor=\"end\"", label);
    }
}

void chart_begin(chart *self) {
    axis_settle(&self->x);
    axis_settle(&self->y);
    draw_ticks(self, &self->x);
    draw_ticks(self, &self->y);
    write_text(self->out, left_of(self), TOP - 14, "class=\"heading\"", self->title);
    write_text(self->out, left_of(self) + WIDTH / 2.0, BOTTOM + 38, "text-anchor=\"middle\"", self->x.label);
    write_text(self->out, -(TOP + BOTTOM) / 2.0, left_of(self) - 62,
               "text-anchor=\"middle\" transform=\"rotate(-90)\"", self->y.label);
}

void chart_shape_begin(const chart *self, const char *style) {
    fprintf(self->out, "<polyline class=\"%s\" points=\"", style);
}

void chart_point(const chart *self, double x, double y) {
    fprintf(self->out, "%.1f,%.1f ", across(self, x), down(self, y));
}

void chart_shape_end(const chart *self) {
    fputs("\"/>\n", self->out);
}
