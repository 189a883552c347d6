#include "renderer.h"

#include <gpumc/points.h>
#include <string.h>

#include "compose.spv.h"
#include "count.spv.h"

/* The shaders stride over their work. */
enum { GROUPS = 2048 };

/* It mirrors bindings.glsl. */
typedef struct {
    uint32_t width, height, left, top, side, point_count;
    uint32_t inside_colour, outside_colour, blue_first;
} frame_constants;

static VkPipeline make_pipeline(const renderer *self, const uint32_t *code, size_t bytes) {
    VkDevice device = self->gpu->device;
    VkShaderModuleCreateInfo module = {IS(SHADER_MODULE_CREATE_INFO), .codeSize = bytes, .pCode = code};
    VkComputePipelineCreateInfo info = {IS(COMPUTE_PIPELINE_CREATE_INFO), .layout = self->layout,
                                        .stage = {IS(PIPELINE_SHADER_STAGE_CREATE_INFO),
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"}};
    VkPipeline pipeline;
    MUST(vkCreateShaderModule(device, &module, nullptr, &info.stage.module));
    MUST(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
    vkDestroyShaderModule(device, info.stage.module, nullptr);
    return pipeline;
}

static void make_set(renderer *self) {
    VkDevice device = self->gpu->device;
    VkDescriptorSetLayoutBinding bindings[BUFFER_COUNT];
    for (uint32_t i = 0; i < BUFFER_COUNT; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, nullptr};
    VkDescriptorSetLayoutCreateInfo layout = {IS(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                              .bindingCount = BUFFER_COUNT, .pBindings = bindings};
    MUST(vkCreateDescriptorSetLayout(device, &layout, nullptr, &self->set_layout));
    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, BUFFER_COUNT};
    VkDescriptorPoolCreateInfo pool = {IS(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1, .poolSizeCount = 1,
                                       .pPoolSizes = &size};
    MUST(vkCreateDescriptorPool(device, &pool, nullptr, &self->set_pool));
    VkDescriptorSetAllocateInfo set = {IS(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = self->set_pool,
                                       .descriptorSetCount = 1, .pSetLayouts = &self->set_layout};
    MUST(vkAllocateDescriptorSets(device, &set, &self->set));
}

static void bind(renderer *self, int role, buffer fresh) {
    buffer_free(self->gpu, &self->buffers[role]);
    self->buffers[role] = fresh;
    VkDescriptorBufferInfo whole = {fresh.buffer, 0, VK_WHOLE_SIZE};
    VkWriteDescriptorSet write = {IS(WRITE_DESCRIPTOR_SET),
                                  .dstSet = self->set,
                                  .dstBinding = (uint32_t)role,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  .pBufferInfo = &whole};
    vkUpdateDescriptorSets(self->gpu->device, 1, &write, 0, nullptr);
}

void renderer_start(renderer *self, const graphics *gpu) {
    *self = (renderer){.gpu = gpu};
    make_set(self);
    VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(frame_constants)};
    VkPipelineLayoutCreateInfo layout = {IS(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1,
                                         .pSetLayouts = &self->set_layout, .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &constants};
    MUST(vkCreatePipelineLayout(gpu->device, &layout, nullptr, &self->layout));
    self->count = make_pipeline(self, count_code, sizeof count_code);
    self->compose = make_pipeline(self, compose_code, sizeof compose_code);
    VkCommandPoolCreateInfo pool = {IS(COMMAND_POOL_CREATE_INFO), .queueFamilyIndex = gpu->family};
    MUST(vkCreateCommandPool(gpu->device, &pool, nullptr, &self->command_pool));
    VkCommandBufferAllocateInfo commands = {IS(COMMAND_BUFFER_ALLOCATE_INFO),
                                            .commandPool = self->command_pool, .commandBufferCount = 1};
    MUST(vkAllocateCommandBuffers(gpu->device, &commands, &self->commands));
    MUST(vkCreateFence(gpu->device, &(VkFenceCreateInfo){IS(FENCE_CREATE_INFO)}, nullptr, &self->done));
    bind(self, POINTS, buffer_new(gpu, sizeof(gpumc_point), false)); /* a scene need have none */
}

void renderer_stop(renderer *self) {
    VkDevice device = self->gpu->device;
    vkDestroyFence(device, self->done, nullptr);
    vkDestroyCommandPool(device, self->command_pool, nullptr);
    vkDestroyPipeline(device, self->count, nullptr);
    vkDestroyPipeline(device, self->compose, nullptr);
    vkDestroyPipelineLayout(device, self->layout, nullptr);
    vkDestroyDescriptorPool(device, self->set_pool, nullptr);
    vkDestroyDescriptorSetLayout(device, self->set_layout, nullptr);
    for (int role = 0; role < BUFFER_COUNT; role++)
        buffer_free(self->gpu, &self->buffers[role]);
}

const char *renderer_import_points(renderer *self, size_t count, int descriptor, size_t bytes) {
    buffer points;
    const char *obstacle = buffer_import(self->gpu, descriptor, bytes, &points);
    if (!obstacle) {
        bind(self, POINTS, points);
        self->point_count = (uint32_t)count;
        self->imported = true;
    }
    return obstacle;
}

void *renderer_host_points(renderer *self, size_t count) {
    bind(self, POINTS, buffer_new(self->gpu, count * sizeof(gpumc_point), true));
    self->point_count = (uint32_t)count;
    return self->buffers[POINTS].mapped;
}

static size_t bytes_of(const canvas *drawing) {
    return (size_t)drawing->width * (size_t)drawing->height * sizeof(colour);
}

static void resize(renderer *self, const canvas *drawing, int side) {
    if (drawing->width == self->width && drawing->height == self->height && side == self->side)
        return;
    self->width = drawing->width;
    self->height = drawing->height;
    self->side = side;
    bind(self, COUNTS, buffer_new(self->gpu, 2 * sizeof(uint32_t) * (size_t)(side ? side * side : 1), false));
    bind(self, CANVAS, buffer_new(self->gpu, bytes_of(drawing), true));
    bind(self, PICTURE, buffer_new(self->gpu, bytes_of(drawing), false));
}

/* The steps are few and each needs the last, so one kind of barrier serves them all. */
static void finish_step(const renderer *self) {
    VkMemoryBarrier all = {IS(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                           .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT |
                                            VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(self->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0,
                         nullptr, 0, nullptr);
}

static void begin(const renderer *self) {
    MUST(vkResetCommandPool(self->gpu->device, self->command_pool, 0));
    VkCommandBufferBeginInfo once = {IS(COMMAND_BUFFER_BEGIN_INFO),
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    MUST(vkBeginCommandBuffer(self->commands, &once));
}

static void submit(const renderer *self, const target *to) {
    finish_step(self);
    MUST(vkEndCommandBuffer(self->commands));
    VkPipelineStageFlags waiting = VK_PIPELINE_STAGE_TRANSFER_BIT;
    VkSubmitInfo info = {IS(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &self->commands,
                         .pWaitDstStageMask = &waiting};
    if (to) {
        info.waitSemaphoreCount = info.signalSemaphoreCount = 1;
        info.pWaitSemaphores = &to->acquired;
        info.pSignalSemaphores = &to->drawn;
    }
    MUST(vkQueueSubmit(self->gpu->queue, 1, &info, self->done));
    MUST(vkWaitForFences(self->gpu->device, 1, &self->done, VK_TRUE, UINT64_MAX));
    MUST(vkResetFences(self->gpu->device, 1, &self->done));
}

/* Imported points belong to the kernel that writes them, except while they are being counted. */
static void hand_over_points(const renderer *self, uint32_t from, uint32_t to) {
    VkBufferMemoryBarrier barrier = {
        IS(BUFFER_MEMORY_BARRIER), .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT, .srcQueueFamilyIndex = from,
        .dstQueueFamilyIndex = to, .buffer = self->buffers[POINTS].buffer,     .size = VK_WHOLE_SIZE};
    if (self->imported)
        vkCmdPipelineBarrier(self->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                             VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 1, &barrier, 0, nullptr);
}

static void run_shader(const renderer *self, VkPipeline shader) {
    vkCmdBindPipeline(self->commands, VK_PIPELINE_BIND_POINT_COMPUTE, shader);
    vkCmdDispatch(self->commands, GROUPS, 1, 1);
    finish_step(self);
}

static void copy_to_image(const renderer *self, VkImage image) {
    VkImageMemoryBarrier barrier = {IS(IMAGE_MEMORY_BARRIER),
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
                                    .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = image,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(self->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &barrier);
    VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {(uint32_t)self->width, (uint32_t)self->height, 1}};
    vkCmdCopyBufferToImage(self->commands, self->buffers[PICTURE].buffer, image, barrier.newLayout, 1,
                           &whole);
    barrier.srcAccessMask = barrier.dstAccessMask;
    barrier.dstAccessMask = 0;
    barrier.oldLayout = barrier.newLayout;
    barrier.newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
    vkCmdPipelineBarrier(self->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                         0, 0, nullptr, 0, nullptr, 1, &barrier);
}

void renderer_draw(renderer *self, const canvas *drawing, box square, const target *to) {
    resize(self, drawing, square.width);
    memcpy(self->buffers[CANVAS].mapped, drawing->pixels, bytes_of(drawing));
    frame_constants frame = {drawing->width, drawing->height, square.left,
                             square.top,     square.width,    self->point_count,
                             BLUE,           ORANGE,          to && to->blue_first};
    begin(self);
    vkCmdBindDescriptorSets(self->commands, VK_PIPELINE_BIND_POINT_COMPUTE, self->layout, 0, 1, &self->set, 0,
                            nullptr);
    vkCmdPushConstants(self->commands, self->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof frame, &frame);
    vkCmdFillBuffer(self->commands, self->buffers[COUNTS].buffer, 0, VK_WHOLE_SIZE, 0);
    finish_step(self);
    hand_over_points(self, VK_QUEUE_FAMILY_EXTERNAL, self->gpu->family);
    run_shader(self, self->count);
    hand_over_points(self, self->gpu->family, VK_QUEUE_FAMILY_EXTERNAL);
    run_shader(self, self->compose);
    if (to)
        copy_to_image(self, to->image);
    submit(self, to);
}

void renderer_read(renderer *self, canvas *drawing) {
    begin(self);
    vkCmdCopyBuffer(self->commands, self->buffers[PICTURE].buffer, self->buffers[CANVAS].buffer, 1,
                    &(VkBufferCopy){.size = bytes_of(drawing)});
    submit(self, nullptr);
    memcpy(drawing->pixels, self->buffers[CANVAS].mapped, bytes_of(drawing));
}
