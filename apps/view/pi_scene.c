/* Pi, from the share of each frame's points that fall in the circle. */
#include "command/messages.h"
#include "command/sheet.h"
#include "panels.h"
#include "scene.h"

#include <gpumc/points.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    scene common;
    gpumc_points *points;
    bool must_copy;
    gpumc_point *copy; /* nullptr if the memory is shared */
    uint64_t inside;
} pi_scene;

/* Returns nullptr, or why it cannot. */
static const char *share(const pi_scene *self, renderer *to) {
    if (self->must_copy)
        return "--copy asks for it";
    int descriptor;
    size_t bytes;
    if (gpumc_points_share(self->points, &descriptor, &bytes) != GPUMC_OK)
        return gpumc_error();
    return renderer_import_points(to, gpumc_points_describe(self->points)->count, descriptor, bytes);
}

static void connect(scene *common, renderer *to) {
    pi_scene *self = (pi_scene *)common;
    const gpumc_points_facts *facts = gpumc_points_describe(self->points);
    const char *obstacle = share(self, to);
    if (obstacle) {
        complain(0, "copying points from %s to Vulkan on %s, since %s", facts->device, to->gpu->name,
                 obstacle);
        self->copy = renderer_host_points(to, facts->count);
    } else {
        complain(0, "sharing memory between %s and Vulkan on %s", facts->device, to->gpu->name);
    }
}

static int advance(scene *common, uint64_t frame) {
    pi_scene *self = (pi_scene *)common;
    uint64_t inside = 0, total = (frame + 1) * gpumc_points_describe(self->points)->count;
    int status = checked(gpumc_points_make(self->points, frame, self->copy, &inside));
    self->inside += inside;
    double share = (double)self->inside / (double)total;
    common->latest = (estimate){total, 4 * share, 4 * sqrt(share * (1 - share) / (double)total)};
    return status;
}

static box draw(const scene *common, canvas *on) {
    const pi_scene *self = (const pi_scene *)common;
    const gpumc_points_facts *facts = gpumc_points_describe(self->points);
    const estimate *now = &common->latest;
    char *shown = cell_shown(estimate_cell(now->price, now->std_error));
    char *headline = formatted("pi = %s", shown);
    char *details = formatted("off by %+.1e after %.3g points, from %s, %s", now->price - M_PI,
                              (double)now->paths, facts->device, self->copy ? "copied" : "in shared memory");
    char *title = formatted("This frame's %zu points", facts->count);
    draw_heading(on, headline, details);
    box room = draw_half(on, 0, title);
    draw_convergence(on, &common->history, "points", M_PI);
    free(title);
    free(details);
    free(headline);
    free(shown);
    room.width = room.height = room.width < room.height ? room.width : room.height;
    return room;
}

static void free_scene(scene *common) {
    gpumc_points_free(((pi_scene *)common)->points);
    free(common);
}

static int refuse_pricing_flags(const arguments *given) {
    for (size_t i = 0; i < given->count; i++) {
        const flag *each = &given->settings[i].flag;
        const char *name = each->about.name;
        if (each->kind == FLAG_OPTION && strcmp(name, "seed") != 0 && strcmp(name, "device") != 0 &&
            strcmp(name, "threads") != 0)
            return complain(EXIT_USAGE, "--%s needs a trade; without one the view shows pi", each->spelling);
    }
    return EXIT_SUCCESS;
}

int pi_scene_new(const arguments *given, gpumc_options *options, scene **made) {
    pi_scene *self = allocated(malloc(sizeof *self));
    *self = (pi_scene){{.connect = connect, .advance = advance, .draw = draw, .free = free_scene},
                       .must_copy = arguments_value(given, "copy")};
    *made = &self->common;
    uint64_t count = 0;
    int status = refuse_pricing_flags(given);
    if (!status)
        status = arguments_count(given, "points", GPUMC_MOST_POINTS, &count);
    if (!status && count)
        status = checked(gpumc_options_set(options, "paths", arguments_value(given, "points")));
    if (!status)
        status = checked(gpumc_points_new(options, &self->points));
    if (!status && gpumc_points_describe(self->points)->on_gpu)
        self->common.gpu_uuid = gpumc_points_describe(self->points)->uuid;
    return status;
}
