#version 450
#extension GL_GOOGLE_include_directive : require
// Lays the counted points over the canvas. Ink follows a pixel's count against the mean, so that the grain
// shows at any number of points.
#include "bindings.glsl"

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < width * height; i += THREADS) {
        vec4 colour = unpackUnorm4x8(canvas[i]);
        uvec2 pixel = uvec2(i % width - left, i / width - top);
        if (pixel.x < side && pixel.y < side) {
            uint cell = 2 * (pixel.y * side + pixel.x);
            float inside = counts[cell + 1], all = inside + counts[cell];
            float mean = float(point_count) / float(side * side);
            vec4 ink = mix(unpackUnorm4x8(outside_colour), unpackUnorm4x8(inside_colour), inside / max(all, 1));
            colour = mix(colour, ink, min(0.7 * all / max(mean, 0.7), 1));
        }
        picture[i] = packUnorm4x8(blue_first != 0 ? colour.bgra : colour);
    }
}
