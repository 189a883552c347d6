#include "graphics.h"
#include "command/messages.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_DEVICES = 64, MOST_FAMILIES = 16 };
static const VkBufferUsageFlags USAGE =
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
static const VkExternalMemoryHandleTypeFlagBits BY_DESCRIPTOR = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;

static const char *meaning_of(VkResult result) {
    switch (result) {
    case VK_ERROR_INCOMPATIBLE_DRIVER:
        return "there is no driver for Vulkan 1.1; install the GPU's, or mesa-vulkan-drivers";
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return "out of memory";
    case VK_ERROR_DEVICE_LOST:
        return "the device is lost";
    case VK_ERROR_SURFACE_LOST_KHR:
        return "the window is lost";
    default:
        return "Vulkan failed";
    }
}

void vulkan_check(VkResult result, const char *call) {
    if (result < 0)
        exit(complain(EXIT_FAILURE, "%s (%.*s gave %d)", meaning_of(result), (int)strcspn(call, "("), call,
                      result));
}

void graphics_start(graphics *self, const char *const *extensions, uint32_t extension_count) {
    *self = (graphics){0};
    VkApplicationInfo about = {IS(APPLICATION_INFO), .pApplicationName = "gpumc-view",
                               .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo info = {IS(INSTANCE_CREATE_INFO), .pApplicationInfo = &about,
                                 .enabledExtensionCount = extension_count,
                                 .ppEnabledExtensionNames = extensions};
    MUST(vkCreateInstance(&info, nullptr, &self->instance));
}

static bool has_extension(VkPhysicalDevice physical, const char *name) {
    uint32_t count = 0;
    MUST(vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, nullptr));
    VkExtensionProperties *all = allocated(calloc(count + 1, sizeof *all));
    MUST(vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, all));
    bool found = false;
    for (uint32_t i = 0; i < count; i++)
        found |= strcmp(all[i].extensionName, name) == 0;
    free(all);
    return found;
}

static bool find_family(graphics *self, VkSurfaceKHR surface) {
    VkQueueFamilyProperties families[MOST_FAMILIES];
    uint32_t count = MOST_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(self->physical, &count, families);
    for (self->family = 0; self->family < count; self->family++) {
        VkBool32 presents = VK_TRUE;
        if (surface)
            MUST(vkGetPhysicalDeviceSurfaceSupportKHR(self->physical, self->family, surface, &presents));
        if (presents && families[self->family].queueFlags & VK_QUEUE_COMPUTE_BIT)
            return true;
    }
    return false;
}

/* Fills in what there is to know of the device. 0 means that it will not do. */
static int appraise(graphics *self, VkSurfaceKHR surface, const unsigned char *uuid) {
    VkPhysicalDeviceIDProperties identity = {IS(PHYSICAL_DEVICE_ID_PROPERTIES)};
    VkPhysicalDeviceProperties2 facts = {IS(PHYSICAL_DEVICE_PROPERTIES_2), .pNext = &identity};
    vkGetPhysicalDeviceProperties(self->physical, &facts.properties);
    if (facts.properties.apiVersion < VK_API_VERSION_1_1 ||
        (surface && !has_extension(self->physical, VK_KHR_SWAPCHAIN_EXTENSION_NAME)) ||
        !find_family(self, surface))
        return 0;
    vkGetPhysicalDeviceProperties2(self->physical, &facts);
    memcpy(self->name, facts.properties.deviceName, sizeof self->name);
    self->has_uuid = uuid && memcmp(uuid, identity.deviceUUID, VK_UUID_SIZE) == 0;
    self->imports = self->has_uuid && has_extension(self->physical, VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME);
    VkPhysicalDeviceType type = facts.properties.deviceType;
    return self->has_uuid                                 ? 4
           : type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3
           : type != VK_PHYSICAL_DEVICE_TYPE_CPU          ? 2
                                                          : 1;
}

void graphics_choose_device(graphics *self, VkSurfaceKHR surface, const unsigned char *uuid) {
    VkPhysicalDevice devices[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    MUST(vkEnumeratePhysicalDevices(self->instance, &count, devices));
    int best = 0;
    for (uint32_t i = 0; i < count; i++) {
        graphics candidate = {.instance = self->instance, .physical = devices[i]};
        int merit = appraise(&candidate, surface, uuid);
        if (merit > best) {
            best = merit;
            *self = candidate;
        }
    }
    if (!best)
        exit(complain(EXIT_FAILURE, "no device has Vulkan 1.1%s",
                      surface ? " and can show the window; try --headless" : ""));
    const char *extensions[2];
    VkDeviceQueueCreateInfo queue = {IS(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = self->family,
                                     .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {IS(DEVICE_CREATE_INFO), .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue,
                               .ppEnabledExtensionNames = extensions};
    if (surface)
        extensions[info.enabledExtensionCount++] = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    if (self->imports)
        extensions[info.enabledExtensionCount++] = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME;
    MUST(vkCreateDevice(self->physical, &info, nullptr, &self->device));
    vkGetDeviceQueue(self->device, self->family, 0, &self->queue);
}

void graphics_stop(graphics *self) {
    vkDestroyDevice(self->device, nullptr);
    vkDestroyInstance(self->instance, nullptr);
}

/* Vulkan promises a buffer one type that is local to the device, and one that is coherent with the host. */
static uint32_t memory_type(const graphics *gpu, uint32_t allowed, bool on_host) {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &memory);
    VkMemoryPropertyFlags wanted =
        on_host ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    uint32_t type = 0;
    while (type + 1 < memory.memoryTypeCount &&
           !(allowed >> type & 1 && (memory.memoryTypes[type].propertyFlags & wanted) == wanted))
        type++;
    return type;
}

/* `external` and `import` are both null, or both for an imported buffer. */
static VkResult create(const graphics *gpu, VkDeviceSize bytes, bool on_host, const void *external,
                       const void *import, buffer *made) {
    *made = (buffer){0};
    VkBufferCreateInfo info = {IS(BUFFER_CREATE_INFO), .pNext = external, .size = bytes, .usage = USAGE};
    MUST(vkCreateBuffer(gpu->device, &info, nullptr, &made->buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, made->buffer, &needs);
    if (import && needs.size > bytes)
        return VK_ERROR_INVALID_EXTERNAL_HANDLE;
    VkMemoryAllocateInfo allocation = {IS(MEMORY_ALLOCATE_INFO), .pNext = import,
                                       .allocationSize = import ? bytes : needs.size,
                                       .memoryTypeIndex = memory_type(gpu, needs.memoryTypeBits, on_host)};
    VkDeviceMemory memory;
    VkResult result = vkAllocateMemory(gpu->device, &allocation, nullptr, &memory);
    if (result == VK_SUCCESS) {
        made->memory = memory;
        MUST(vkBindBufferMemory(gpu->device, made->buffer, memory, 0));
    }
    return result;
}

buffer buffer_new(const graphics *gpu, VkDeviceSize bytes, bool on_host) {
    buffer made;
    vulkan_check(create(gpu, bytes, on_host, nullptr, nullptr, &made), "vkAllocateMemory");
    if (on_host)
        MUST(vkMapMemory(gpu->device, made.memory, 0, VK_WHOLE_SIZE, 0, &made.mapped));
    return made;
}

static const char *try_import(const graphics *gpu, int descriptor, VkDeviceSize bytes, buffer *made) {
    if (!gpu->has_uuid)
        return "Vulkan cannot draw here on the GPU that makes them";
    VkPhysicalDeviceExternalBufferInfo question = {IS(PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO), .usage = USAGE,
                                                   .handleType = BY_DESCRIPTOR};
    VkExternalBufferProperties answer = {IS(EXTERNAL_BUFFER_PROPERTIES)};
    vkGetPhysicalDeviceExternalBufferProperties(gpu->physical, &question, &answer);
    VkExternalMemoryFeatureFlags features = answer.externalMemoryProperties.externalMemoryFeatures;
    if (!gpu->imports || !(features & VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT) ||
        features & VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT)
        return "its driver cannot import memory";
    VkExternalMemoryBufferCreateInfo external = {IS(EXTERNAL_MEMORY_BUFFER_CREATE_INFO),
                                                 .handleTypes = BY_DESCRIPTOR};
    VkImportMemoryFdInfoKHR import = {IS(IMPORT_MEMORY_FD_INFO_KHR), .handleType = BY_DESCRIPTOR,
                                      .fd = descriptor};
    return create(gpu, bytes, false, &external, &import, made) == VK_SUCCESS
               ? nullptr
               : "its driver refused the GPU's memory";
}

const char *buffer_import(const graphics *gpu, int descriptor, VkDeviceSize bytes, buffer *made) {
    *made = (buffer){0};
    const char *obstacle = try_import(gpu, descriptor, bytes, made);
    if (obstacle) { /* only an import that succeeds takes the descriptor */
        buffer_free(gpu, made);
        close(descriptor);
    }
    return obstacle;
}

void buffer_free(const graphics *gpu, buffer *self) {
    vkDestroyBuffer(gpu->device, self->buffer, nullptr);
    vkFreeMemory(gpu->device, self->memory, nullptr);
    *self = (buffer){0};
}
