// What both shaders see. It mirrors renderer.c.
layout(local_size_x = 128) in;

layout(binding = 0) readonly buffer Points { uvec2 points[]; };
layout(binding = 1) buffer Counts { uint counts[]; }; // outside and inside, for each pixel of the square
layout(binding = 2) readonly buffer Canvas { uint canvas[]; };
layout(binding = 3) writeonly buffer Picture { uint picture[]; };

layout(push_constant) uniform Frame {
    uint width, height, left, top, side, point_count;
    uint inside_colour, outside_colour, blue_first;
};

#define THREADS (gl_NumWorkGroups.x * gl_WorkGroupSize.x)
