#include "window.h"
#include "command/messages.h"

#define GLFW_INCLUDE_NONE /* of OpenGL's headers */
#include <GLFW/glfw3.h>
#include <stdlib.h>

enum { MOST_FORMATS = 256, PATIENCE_NANOSECONDS = 100000000 };

static void on_resize(GLFWwindow *handle, int width, int height) {
    (void)width, (void)height;
    ((window *)glfwGetWindowUserPointer(handle))->is_stale = true;
}

static void on_key(GLFWwindow *handle, int key, int code, int action, int modifiers) {
    (void)code, (void)modifiers;
    if (action == GLFW_PRESS && (key == GLFW_KEY_ESCAPE || key == GLFW_KEY_Q))
        glfwSetWindowShouldClose(handle, GLFW_TRUE);
}

static int cannot_open(void) {
    const char *cause = nullptr;
    glfwGetError(&cause);
    complain(EXIT_FAILURE, "cannot open a window: %s\n--headless draws without a display",
             cause ? cause : "no Vulkan driver supports this display");
    glfwTerminate();
    return EXIT_FAILURE;
}

int window_open(window *self, int width, int height, graphics *gpu) {
    *self = (window){.is_stale = true};
    uint32_t count = 0;
    const char **extensions = glfwInit() ? glfwGetRequiredInstanceExtensions(&count) : nullptr;
    if (!extensions)
        return cannot_open();
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    self->handle = glfwCreateWindow(width, height, "gpumc-view", nullptr, nullptr);
    if (!self->handle)
        return cannot_open();
    glfwSetWindowUserPointer(self->handle, self);
    glfwSetFramebufferSizeCallback(self->handle, on_resize);
    glfwSetKeyCallback(self->handle, on_key);
    graphics_start(gpu, extensions, count);
    MUST(glfwCreateWindowSurface(gpu->instance, self->handle, nullptr, &self->surface));
    return EXIT_SUCCESS;
}

static void free_swapchain(window *self, const graphics *gpu) {
    MUST(vkDeviceWaitIdle(gpu->device));
    vkDestroySwapchainKHR(gpu->device, self->swapchain, nullptr);
    vkDestroySemaphore(gpu->device, self->acquired, nullptr);
    for (uint32_t i = 0; i < self->image_count; i++)
        vkDestroySemaphore(gpu->device, self->drawn[i], nullptr);
    free(self->drawn);
    free(self->images);
}

void window_close(window *self, const graphics *gpu) {
    free_swapchain(self, gpu);
    vkDestroySurfaceKHR(gpu->instance, self->surface, nullptr);
    glfwTerminate();
}

/* The picture is copied, not converted, so it matters only that a pixel is four bytes and in which order. */
static VkSurfaceFormatKHR choose_format(window *self, const graphics *gpu) {
    VkSurfaceFormatKHR formats[MOST_FORMATS];
    uint32_t count = MOST_FORMATS;
    MUST(vkGetPhysicalDeviceSurfaceFormatsKHR(gpu->physical, self->surface, &count, formats));
    for (uint32_t i = 0; i < count; i++) {
        VkFormat format = formats[i].format;
        self->blue_first = format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_B8G8R8A8_SRGB;
        if (self->blue_first || format == VK_FORMAT_R8G8B8A8_UNORM || format == VK_FORMAT_R8G8B8A8_SRGB)
            return formats[i];
    }
    exit(complain(EXIT_FAILURE, "the display has no format with 8 bits a colour; try --headless"));
}

static uint32_t within(int size, uint32_t least, uint32_t most) {
    return (uint32_t)size < least ? least : (uint32_t)size > most ? most : (uint32_t)size;
}

static VkSemaphore new_semaphore(const graphics *gpu) {
    VkSemaphore made;
    MUST(vkCreateSemaphore(gpu->device, &(VkSemaphoreCreateInfo){IS(SEMAPHORE_CREATE_INFO)}, nullptr, &made));
    return made;
}

/* False while the window has no area. */
static bool renew_swapchain(window *self, const graphics *gpu) {
    VkSurfaceCapabilitiesKHR can;
    MUST(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->physical, self->surface, &can));
    VkExtent2D extent = can.currentExtent;
    if (extent.width == UINT32_MAX) { /* the display leaves the size to us */
        int width, height;
        glfwGetFramebufferSize(self->handle, &width, &height);
        extent = (VkExtent2D){within(width, can.minImageExtent.width, can.maxImageExtent.width),
                              within(height, can.minImageExtent.height, can.maxImageExtent.height)};
    }
    if (!extent.width || !extent.height)
        return false;
    if ((uint64_t)extent.width * extent.height > MOST_PIXELS)
        exit(complain(EXIT_FAILURE, "the window has more than %d pixels", MOST_PIXELS));
    if (!(can.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT))
        exit(complain(EXIT_FAILURE, "the display takes no copied pictures; try --headless"));
    free_swapchain(self, gpu);
    VkSurfaceFormatKHR format = choose_format(self, gpu);
    VkSwapchainCreateInfoKHR info = {IS(SWAPCHAIN_CREATE_INFO_KHR),
                                     .surface = self->surface,
                                     .minImageCount = can.minImageCount,
                                     .imageFormat = format.format,
                                     .imageColorSpace = format.colorSpace,
                                     .imageExtent = extent,
                                     .imageArrayLayers = 1,
                                     .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                     .preTransform = can.currentTransform,
                                     .compositeAlpha =
                                         can.supportedCompositeAlpha &
                                         -can.supportedCompositeAlpha, /* any: all pixels are opaque */
                                     .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                     .clipped = VK_TRUE};
    MUST(vkCreateSwapchainKHR(gpu->device, &info, nullptr, &self->swapchain));
    MUST(vkGetSwapchainImagesKHR(gpu->device, self->swapchain, &self->image_count, nullptr));
    self->images = allocated(calloc(self->image_count, sizeof(VkImage)));
    self->drawn = allocated(calloc(self->image_count, sizeof(VkSemaphore)));
    MUST(vkGetSwapchainImagesKHR(gpu->device, self->swapchain, &self->image_count, self->images));
    self->acquired = new_semaphore(gpu);
    for (uint32_t i = 0; i < self->image_count; i++)
        self->drawn[i] = new_semaphore(gpu);
    self->extent = extent;
    self->is_stale = false;
    return true;
}

static void note(window *self, VkResult result, const char *call) {
    if (result == VK_SUBOPTIMAL_KHR || result == VK_ERROR_OUT_OF_DATE_KHR)
        self->is_stale = true;
    else
        vulkan_check(result, call);
}

bool window_next_image(window *self, const graphics *gpu, target *next) {
    for (glfwPollEvents(); !glfwWindowShouldClose(self->handle); glfwPollEvents()) {
        if (self->is_stale && !renew_swapchain(self, gpu)) {
            glfwWaitEvents();
            continue;
        }
        VkResult result = vkAcquireNextImageKHR(gpu->device, self->swapchain, PATIENCE_NANOSECONDS,
                                                self->acquired, VK_NULL_HANDLE, &self->current);
        note(self, result, "vkAcquireNextImageKHR");
        if (result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR) {
            *next = (target){self->images[self->current], self->blue_first, self->acquired,
                             self->drawn[self->current]};
            return true;
        }
    }
    return false;
}

void window_present(window *self, const graphics *gpu) {
    VkPresentInfoKHR info = {
        IS(PRESENT_INFO_KHR), .waitSemaphoreCount = 1,         .pWaitSemaphores = &self->drawn[self->current],
        .swapchainCount = 1,  .pSwapchains = &self->swapchain, .pImageIndices = &self->current};
    note(self, vkQueuePresentKHR(gpu->queue, &info), "vkQueuePresentKHR");
}
