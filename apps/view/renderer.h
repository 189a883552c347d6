/* Turns a canvas and a frame's points into a picture, with two compute shaders. */
#ifndef GPUMC_VIEW_RENDERER_H
#define GPUMC_VIEW_RENDERER_H

#include "canvas.h"
#include "graphics.h"

/* So that every buffer is within the 128 MiB that any Vulkan device can bind. */
enum { MOST_PIXELS = 1 << 25 };

enum { POINTS, COUNTS, CANVAS, PICTURE, BUFFER_COUNT };

typedef struct {
    const graphics *gpu;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool set_pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline count, compose;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkFence done;
    buffer buffers[BUFFER_COUNT];
    uint32_t point_count;
    bool imported;
    int width, height, side;
} renderer;

/* An image of a swapchain, the size of the canvas. */
typedef struct {
    VkImage image;
    bool blue_first;
    VkSemaphore acquired, drawn;
} target;

void renderer_start(renderer *self, const graphics *gpu);
void renderer_stop(renderer *self);

/* The points are in memory that the GPU exported; see buffer_import. */
const char *renderer_import_points(renderer *self, size_t count, int descriptor, size_t bytes);

/* Or else the caller puts them here before each frame. */
void *renderer_host_points(renderer *self, size_t count);

/* Returns when the device has finished, so the points may change at once. `to` may be nullptr. */
void renderer_draw(renderer *self, const canvas *drawing, box square, const target *to);

/* Replaces the canvas by the picture just drawn from it, which must have had no target. */
void renderer_read(renderer *self, canvas *drawing);

#endif
