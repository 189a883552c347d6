#include "canvas.h"
#include "command/messages.h"

#include <math.h>
#include <stb_easy_font.h>
#include <stdlib.h>
#include <string.h>

void canvas_reset(canvas *self, int width, int height) {
    size_t count = (size_t)width * (size_t)height;
    if (width != self->width || height != self->height)
        self->pixels = allocated(realloc(self->pixels, count * sizeof(colour)));
    self->width = width;
    self->height = height;
    for (size_t i = 0; i < count; i++)
        self->pixels[i] = PAPER;
}

static void blend(canvas *self, int x, int y, colour ink, double coverage) {
    if (x < 0 || y < 0 || x >= self->width || y >= self->height)
        return;
    colour *pixel = &self->pixels[(size_t)y * (size_t)self->width + (size_t)x];
    uint32_t share = (uint32_t)(coverage * (ink >> 24));
    colour mixed = 0xff000000U;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |= ((ink >> shift & 255) * share + (*pixel >> shift & 255) * (255 - share)) / 255 << shift;
    *pixel = mixed;
}

void canvas_fill(canvas *self, box area, colour ink) {
    for (int y = area.top; y < area.top + area.height; y++)
        for (int x = area.left; x < area.left + area.width; x++)
            blend(self, x, y, ink, 1);
}

/* Each step along the longer direction is shared by the two pixels across it. */
void canvas_line(canvas *self, double x0, double y0, double x1, double y1, colour ink) {
    int steep = fabs(y1 - y0) > fabs(x1 - x0);
    double from = steep ? y0 : x0, to = steep ? y1 : x1, start = steep ? x0 : y0, end = steep ? x1 : y1;
    for (int along = (int)ceil(fmin(from, to)); along < fmax(from, to); along++) {
        double across = start + (end - start) * (along - from) / (to - from);
        for (int near = (int)floor(across); near < across + 1; near++)
            blend(self, steep ? near : along, steep ? along : near, ink, 1 - fabs(near - across));
    }
}

static void draw_letter(canvas *self, int x, int y, int scale, colour ink, char letter) {
    struct {
        float x, y, z;
        unsigned char colour[4];
    } corners[32][4];
    int count = stb_easy_font_print(0, 0, (char[]){letter, 0}, nullptr, corners, sizeof corners);
    for (int i = 0; i < count; i++) {
        int left = (int)corners[i][0].x, top = (int)corners[i][0].y;
        box stroke = {x + scale * left, y + scale * top, scale * ((int)corners[i][2].x - left),
                      scale * ((int)corners[i][2].y - top)};
        canvas_fill(self, stroke, ink);
    }
}

/* The ASCII for each character, with a tab for ±. */
static char *letters_of(const char *text) {
    char *letters = allocated(calloc(strlen(text) + 1, 1)), *next = letters;
    for (; *text; text++)
        if (strncmp(text, "±", strlen("±")) == 0)
            *next++ = '\t';
        else if ((*text & 0xc0) != 0x80)
            *next++ = *text >= ' ' && *text <= '~' ? *text : '?';
    return letters;
}

static char shape_of(char letter) {
    return letter == '\t' ? '+' : letter;
}

static int width_of(char letter) {
    return stb_easy_font_width((char[]){shape_of(letter), 0});
}

void canvas_text(canvas *self, int x, int y, double anchor, int scale, colour ink, const char *text) {
    char *letters = letters_of(text);
    int width = 0;
    for (const char *each = letters; *each; each++)
        width += scale * width_of(*each);
    x -= (int)(anchor * width);
    for (const char *each = letters; *each; x += scale * width_of(*each++)) {
        draw_letter(self, x, *each == '\t' ? y - scale : y, scale, ink, shape_of(*each));
        if (*each == '\t')
            draw_letter(self, x, y + 3 * scale, scale, ink, '-');
    }
    free(letters);
}
