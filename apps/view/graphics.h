/* A Vulkan device and its buffers. A failed call ends the program with a message. */
#ifndef GPUMC_VIEW_GRAPHICS_H
#define GPUMC_VIEW_GRAPHICS_H

#include <vulkan/vulkan.h>

/* Sets the structure type of an initialiser. */
#define IS(type) .sType = VK_STRUCTURE_TYPE_##type
#define MUST(call) vulkan_check(call, #call)

void vulkan_check(VkResult result, const char *call);

typedef struct {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    uint32_t family;
    VkQueue queue;
    char name[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE];
    bool has_uuid, imports;
} graphics;

typedef struct {
    VkBuffer buffer;
    VkDeviceMemory memory;
    void *mapped; /* if it is on the host */
} buffer;

void graphics_start(graphics *self, const char *const *extensions, uint32_t extension_count);

/* Takes the device with this UUID if it can show the surface, else the best that can. Either may be null. */
void graphics_choose_device(graphics *self, VkSurfaceKHR surface, const unsigned char *uuid);
void graphics_stop(graphics *self);

buffer buffer_new(const graphics *gpu, VkDeviceSize bytes, bool on_host);

/* Takes over the descriptor of an allocation of `bytes`. Returns nullptr, or why it cannot. */
const char *buffer_import(const graphics *gpu, int descriptor, VkDeviceSize bytes, buffer *made);

/* Takes a zeroed one too, and leaves it so. */
void buffer_free(const graphics *gpu, buffer *self);

#endif
