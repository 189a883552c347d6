#version 450
#extension GL_GOOGLE_include_directive : require
// Counts the points on each pixel. Data-centre GPUs have next to no raster units, so atomics beat primitives.
#include "bindings.glsl"

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < point_count; i += THREADS) {
        uvec2 point = points[i], pixel, rest;
        umulExtended(point ^ 0x80000000u, uvec2(side), pixel, rest);
        atomicAdd(counts[2 * (pixel.y * side + pixel.x) + (point.y & 1)], 1);
    }
}
