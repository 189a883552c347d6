/* The window and its swapchain. */
#ifndef GPUMC_VIEW_WINDOW_H
#define GPUMC_VIEW_WINDOW_H

#include "renderer.h"

typedef struct {
    struct GLFWwindow *handle;
    VkSurfaceKHR surface;
    VkSwapchainKHR swapchain;
    VkExtent2D extent;
    bool is_stale, blue_first;
    uint32_t image_count, current;
    VkImage *images;
    VkSemaphore acquired, *drawn; /* the second has one an image, since presenting holds it */
} window;

/* Also starts Vulkan, with what a window needs. Returns an exit status; if that is 0, window_close must
 * follow. */
int window_open(window *self, int width, int height, graphics *gpu);
void window_close(window *self, const graphics *gpu);

/* Handles events, and waits for an image of the size `extent` to draw on. False once the user has closed it.
 */
bool window_next_image(window *self, const graphics *gpu, target *next);
void window_present(window *self, const graphics *gpu);

#endif
