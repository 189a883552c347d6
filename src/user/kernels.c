#include "user/kernels.h"

#include "gpu_compiler.h"
#include "gpu_scratch.h"
#include "run/gpu_context.h"
#include "user/bytes.h"
#include "user/compilers.h"
#include "user/source.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

enum { THE_CPU = -1 };

struct user_kernel {
    struct user_kernel *next;
    kernel_variant variant;
    int device;
    buffer code;

    int file; /* holds `code` for the loader, which knows a library by its path */
    char path[32];
    void *library;
    const cpu_kernel_set *set;
    gpu_module module;
};

/* From memory, so that the bytes that were checked are those that run. */
static gpumc_status load_on_cpu(const char *source, struct user_kernel *kernel) {
    TRY(mc_compile_for_cpu(source, &kernel->code));
    kernel->file = memfd_create("gpumc-payoff", MFD_CLOEXEC);
    if (kernel->file < 0 || !mc_write_all(kernel->file, kernel->code.bytes, kernel->code.size))
        return mc_fail(GPUMC_FAILED, "cannot hold compiled code: %m");
    (void)snprintf(kernel->path, sizeof kernel->path, "/proc/self/fd/%d", kernel->file);
    kernel->library = dlopen(kernel->path, RTLD_NOW);
    void *symbol = kernel->library ? dlsym(kernel->library, USER_KERNEL_SET) : nullptr;
    if (!symbol)
        return mc_fail(GPUMC_FAILED, "cannot load compiled code: %s", dlerror());
    kernel->set = ((const cpu_kernel_set *(*)(void))symbol)();
    return GPUMC_OK;
}

static void unload_from_cpu(const struct user_kernel *kernel) {
    if (kernel->library)
        (void)dlclose(kernel->library);
    /* If the loader keeps the library, no other may get its path. */
    if (kernel->file >= 0 && !(kernel->library && dlopen(kernel->path, RTLD_NOW | RTLD_NOLOAD)))
        (void)close(kernel->file);
}

static gpumc_status load(const char *source, struct user_kernel *kernel) {
#if GPU_HAS_DEVICES
    if (kernel->device != THE_CPU) {
        gpu_device_info info;
        TRY(mc_gpu_check(gpu_device_describe(kernel->device, &info), "loading a kernel"));
        TRY(mc_compile_for_gpu(source, info.architecture, &kernel->code));
        return mc_gpu_check(
            gpu_module_load(&kernel->module, kernel->code.bytes, "user_kernel", "user_constants"),
            "loading a kernel");
    }
#endif
    return load_on_cpu(source, kernel);
}

/* Its device must be current. */
static void free_kernel(struct user_kernel *kernel) {
    gpu_module_unload(&kernel->module);
    unload_from_cpu(kernel);
    free(kernel->code.bytes);
    free(kernel);
}

static gpumc_status add_kernel(struct user_payoff *payoff, kernel_variant variant, int device) {
    struct user_kernel *kernel = malloc(sizeof *kernel);
    if (!kernel)
        return mc_out_of_memory();
    *kernel = (struct user_kernel){.next = payoff->kernels, .variant = variant, .device = device, .file = -1};
    char *source = mc_user_source(payoff, variant, device != THE_CPU);
    const gpumc_status status = source ? load(source, kernel) : mc_out_of_memory();
    free(source);
    if (status == GPUMC_OK) {
        payoff->kernels = kernel;
        return GPUMC_OK;
    }
    free_kernel(kernel);
    if (status != GPUMC_INVALID)
        return status;
    const char *hint = device == THE_CPU ? "" : " for the GPU";
    return mc_fail(status, "%s does not compile%s:\n%s", payoff->path, hint, gpumc_error());
}

static gpumc_status find_kernel(const program *code, int device, const struct user_kernel **found) {
    const job *j = code->job;
    const kernel_variant variant = {
        j->model, j->assets, j->has_events != 0, code->draw, code->single ? 32 : 64, j->walk};
    pthread_mutex_lock(&code->user->lock);
    const struct user_kernel *kernel = code->user->kernels;
    while (kernel && (kernel->device != device || memcmp(&kernel->variant, &variant, sizeof variant) != 0))
        kernel = kernel->next;
    const gpumc_status status = kernel ? GPUMC_OK : add_kernel(code->user, variant, device);
    *found = kernel ? kernel : code->user->kernels;
    pthread_mutex_unlock(&code->user->lock);
    return status;
}

gpumc_status mc_user_cpu_kernels(const program *code, const cpu_kernel_set **set) {
    const struct user_kernel *kernel = nullptr;
    TRY(find_kernel(code, THE_CPU, &kernel));
    *set = kernel->set;
    return GPUMC_OK;
}

gpumc_status mc_user_gpu_module(const program *code, int device, const user_module **module) {
    return find_kernel(code, device, module);
}

gpu_error mc_user_occupancy(const user_module *module, int *blocks_per_processor, int threads) {
    return gpu_module_occupancy(&module->module, blocks_per_processor, threads);
}

gpu_error mc_user_get_scratch(const user_module *module, size_t *thread_bytes) {
    return gpu_get_module_scratch(thread_bytes, &module->module);
}

gpumc_status mc_user_start(const user_module *module, launch call, const void *memory, size_t bytes,
                           int blocks, int threads, gpu_stream stream) {
    if (!call.memory)
        TRY(mc_gpu_check(gpu_copy_to_device_async(module->module.constants, memory, bytes, stream),
                         "copying"));
    return mc_gpu_check(gpu_module_launch(&module->module, blocks, threads, stream, &call),
                        "starting a kernel");
}

void mc_user_kernels_free(struct user_kernel *first) {
    for (struct user_kernel *next; first; first = next) {
        next = first->next;
        gpu_context *gpu = nullptr;
        const bool held = first->device != THE_CPU && mc_gpu_acquire(first->device, &gpu) == GPUMC_OK;
        free_kernel(first);
        if (held) {
            memset(gpu->launch_configs, 0, sizeof gpu->launch_configs); /* its address may be reused */
            mc_gpu_release(gpu);
        }
    }
}
