/* Drawing on the host: text, lines and boxes. Whatever falls outside the canvas is cut off. */
#ifndef GPUMC_VIEW_CANVAS_H
#define GPUMC_VIEW_CANVAS_H

#include <stdint.h>

/* Red is the lowest byte, and opacity the highest. */
typedef uint32_t colour;
#define OPAQUE(rgb) (0xff000000U | ((rgb) & 0xff) << 16 | ((rgb) & 0xff00) | (rgb) >> 16)
#define FAINT(opaque, opacity) (((opaque) & 0xffffffU) | (colour)(opacity) << 24)
#define PAPER OPAQUE(0xffffff)
#define INK OPAQUE(0x111111)
#define GREY OPAQUE(0x666666)
#define GRID OPAQUE(0xe4e4e4)
#define BLUE OPAQUE(0x1f63b5)
#define ORANGE OPAQUE(0xe06a10)
#define GREEN OPAQUE(0x1f8548)

enum { TEXT_HEIGHT = 12 }; /* at scale 1 */

typedef struct {
    int width, height;
    colour *pixels;
} canvas;

typedef struct {
    int left, top, width, height;
} box;

/* Makes it blank, at this size. It starts zeroed, and the caller frees the pixels. */
void canvas_reset(canvas *self, int width, int height);

void canvas_fill(canvas *self, box area, colour ink);
void canvas_line(canvas *self, double x0, double y0, double x1, double y1, colour ink);

/* `anchor` is the share of the text's width that lies left of x. The font has ASCII and the sign ±. */
void canvas_text(canvas *self, int x, int y, double anchor, int scale, colour ink, const char *text);

#endif
