/* Compiling kernels at run time, with NVRTC or hipRTC, and running them. For host code.
 *
 * The compiler, and NVIDIA's driver, are loaded on first use, so that a program starts without them. */
#ifndef GPU_COMPILER_H
#define GPU_COMPILER_H

#include "gpu.h"

#include <dlfcn.h>
#include <stdlib.h>

#if !GPU_HAS_DEVICES

/* With no device, no module can be loaded. */
typedef struct {
    void *constants;
} gpu_module;

#define gpu_module_unload(loaded) ((void)(loaded))
#define gpu_module_occupancy(loaded, blocks, threads)                                                        \
    ((void)(loaded), (void)(threads), *(blocks) = 0, GPU_CPU_BAD_DEVICE)
#define gpu_module_launch(loaded, blocks, threads, stream, argument)                                         \
    ((void)(blocks), (void)(threads), GPU_CPU_BAD_DEVICE)

#else

#if defined(GPU_BACKEND_CUDA) || defined(__HIP_PLATFORM_NVIDIA__)
#define GPU_COMPILER_IS_NVIDIAS 1
#define GPU_COMPILER_NAME "NVRTC"
#else
#include <hip/hip_version.h>
#define GPU_COMPILER_IS_NVIDIAS 0
#define GPU_COMPILER_NAME "hipRTC"
#endif

/* ---- The compiler. Its calls return 0 on success. ---- */

typedef struct {
    void *library;
    int major, minor;
    char target_option[96]; /* set by gpu_compiler_set_target */
    int (*version)(int *major, int *minor);
    int (*create)(void **program, const char *source, const char *name, int header_count,
                  const char *const *headers, const char *const *header_names);
    int (*compile)(void *program, int option_count, const char *const *options);
    int (*log_size)(void *program, size_t *size);
    int (*log)(void *program, char *text);
    int (*code_size)(void *program, size_t *size);
    int (*code)(void *program, char *bytes);
    int (*destroy)(void **program);
} gpu_compiler;

static inline bool gpu_find_function(void *library, const char *name, void *pointer) {
    void *found = library ? dlsym(library, name) : NULL;
    memcpy(pointer, &found, sizeof found);
    return found != NULL;
}

/* Looks where the loader does, and then in `folder`. False if there is none; dlerror() says why. */
static inline bool gpu_compiler_load(const char *folder, gpu_compiler *compiler) {
    char name[64], path[4096];
#if GPU_COMPILER_IS_NVIDIAS
#define GPU_RTC(name) "nvrtc" name
#define GPU_RTC_CODE "CUBIN"
    (void)snprintf(name, sizeof name, "libnvrtc.so.%d", CUDART_VERSION / 1000);
#else
#define GPU_RTC(name) "hiprtc" name
#define GPU_RTC_CODE "Code"
    (void)snprintf(name, sizeof name, "libhiprtc.so.%d", HIP_VERSION_MAJOR);
#endif
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    void *library = dlopen(name, RTLD_NOW);
    library = library ? library : dlopen(path, RTLD_NOW);
    compiler->library = library;
    return gpu_find_function(library, GPU_RTC("Version"), (void *)&compiler->version) &&
           gpu_find_function(library, GPU_RTC("CreateProgram"), (void *)&compiler->create) &&
           gpu_find_function(library, GPU_RTC("CompileProgram"), (void *)&compiler->compile) &&
           gpu_find_function(library, GPU_RTC("GetProgramLogSize"), (void *)&compiler->log_size) &&
           gpu_find_function(library, GPU_RTC("GetProgramLog"), (void *)&compiler->log) &&
           gpu_find_function(library, GPU_RTC("Get" GPU_RTC_CODE "Size"), (void *)&compiler->code_size) &&
           gpu_find_function(library, GPU_RTC("Get" GPU_RTC_CODE), (void *)&compiler->code) &&
           gpu_find_function(library, GPU_RTC("DestroyProgram"), (void *)&compiler->destroy) &&
           compiler->version(&compiler->major, &compiler->minor) == 0;
}

/* The option that an architecture's name follows, and others for code that is written as plain C: unmarked
 * functions run on the device, a missing return is an error, and unused names are not remarked on. */
#if GPU_COMPILER_IS_NVIDIAS
#define GPU_ARCHITECTURE_OPTION "--gpu-architecture="
#define GPU_PLAIN_C_OPTIONS "-default-device", "--diag-error=940,117", "--diag-suppress=174,177,550"
#define GPU_COMPILER_RELEASE CUDART_VERSION
#else
#define GPU_ARCHITECTURE_OPTION "--offload-arch="
#define GPU_PLAIN_C_OPTIONS "-O3", "-Werror=return-type", "-Wno-unused-value", "-Wno-c++11-narrowing"
#define GPU_COMPILER_RELEASE HIP_VERSION
#endif

/* Sets compiler->target_option for `architecture`, such as sm_90 or gfx942. For a GPU that NVRTC does not
 * know, compiler->code returns PTX for the newest earlier architecture, which the driver compiles on loading.
 */
static inline void gpu_compiler_set_target(gpu_compiler *compiler, const char *architecture) {
    (void)snprintf(compiler->target_option, sizeof compiler->target_option, GPU_ARCHITECTURE_OPTION "%s",
                   architecture);
#if GPU_COMPILER_IS_NVIDIAS
    int (*get_count)(int *count) = NULL;
    int (*get_capabilities)(int *capabilities) = NULL;
    int count = 0, capabilities[256];
    if (!gpu_find_function(compiler->library, "nvrtcGetNumSupportedArchs", (void *)&get_count) ||
        !gpu_find_function(compiler->library, "nvrtcGetSupportedArchs", (void *)&get_capabilities) ||
        get_count(&count) != 0 || (size_t)count > sizeof capabilities / sizeof *capabilities ||
        get_capabilities(capabilities) != 0)
        return;
    const long requested = strtol(architecture + strcspn(architecture, "0123456789"), NULL, 10);
    while (count > 0 && capabilities[count - 1] > requested) /* they are in ascending order */
        count--;
    const bool needs_ptx = count > 0 && capabilities[count - 1] < requested;
    if (needs_ptx)
        (void)snprintf(compiler->target_option, sizeof compiler->target_option,
                       GPU_ARCHITECTURE_OPTION "compute_%d", capabilities[count - 1]);
    (void)gpu_find_function(compiler->library, needs_ptx ? "nvrtcGetPTXSize" : "nvrtcGetCUBINSize",
                            (void *)&compiler->code_size);
    (void)gpu_find_function(compiler->library, needs_ptx ? "nvrtcGetPTX" : "nvrtcGetCUBIN",
                            (void *)&compiler->code);
#endif
}

/* ---- A device that the build has no code for: the errors that say so, and the CMake setting that adds it.
 * ---- */

#if GPU_COMPILER_IS_NVIDIAS
#define GPU_CMAKE_ARCHITECTURES "CMAKE_CUDA_ARCHITECTURES"
#else
#define GPU_CMAKE_ARCHITECTURES "CMAKE_HIP_ARCHITECTURES"
#endif

static inline bool gpu_means_no_code(gpu_error error) {
#ifdef GPU_BACKEND_CUDA
    return error == cudaErrorNoKernelImageForDevice || error == cudaErrorInvalidDeviceFunction ||
           error == cudaErrorUnsupportedPtxVersion;
#else
    return error == hipErrorNoBinaryForGpu || error == hipErrorInvalidDeviceFunction;
#endif
}

static inline const char *gpu_get_cmake_architecture(const gpu_device_info *info) {
    return info->architecture + (GPU_COMPILER_IS_NVIDIAS ? strlen("sm_") : 0);
}

/* ---- Compiled code on the current device: one kernel, and one __constant__ array. ---- */

#if GPU_COMPILER_IS_NVIDIAS

typedef struct {
    void *module, *kernel, *constants;
    int (*occupancy)(int *blocks, void *kernel, int threads, size_t shared_bytes);
    int (*launch)(void *kernel, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z, unsigned threads_x,
                  unsigned threads_y, unsigned threads_z, unsigned shared_bytes, gpu_stream stream,
                  void **arguments, void **extra);
    int (*unload)(void *module);
} gpu_module;

/* The driver numbers its errors as CUDA's runtime does. */
static inline gpu_error gpu_from_driver(int error) {
#ifdef GPU_BACKEND_CUDA
    return error;
#else
    return error ? hipCUDAErrorTohipError((cudaError_t)error) : hipSuccess;
#endif
}

/* gpu_module_unload must follow in any case. */
static inline gpu_error gpu_module_load(gpu_module *loaded, const void *code, const char *kernel,
                                        const char *constants) {
    int (*load)(void **module, const void *code) = NULL;
    int (*find_kernel)(void **kernel, void *module, const char *name) = NULL;
    int (*find_data)(void **address, size_t *bytes, void *module, const char *name) = NULL;
    memset(loaded, 0, sizeof *loaded);
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (!gpu_find_function(driver, "cuModuleLoadData", (void *)&load) ||
        !gpu_find_function(driver, "cuModuleGetFunction", (void *)&find_kernel) ||
        !gpu_find_function(driver, "cuModuleGetGlobal_v2", (void *)&find_data) ||
        !gpu_find_function(driver, "cuOccupancyMaxActiveBlocksPerMultiprocessor",
                           (void *)&loaded->occupancy) ||
        !gpu_find_function(driver, "cuLaunchKernel", (void *)&loaded->launch) ||
        !gpu_find_function(driver, "cuModuleUnload", (void *)&loaded->unload))
        return gpu_from_driver(cudaErrorInsufficientDriver);
    size_t bytes;
    int error = cudaFree(NULL); /* makes the device's context current on this thread */
    error = error ? error : load(&loaded->module, code);
    error = error ? error : find_kernel(&loaded->kernel, loaded->module, kernel);
    return gpu_from_driver(error ? error : find_data(&loaded->constants, &bytes, loaded->module, constants));
}

static inline void gpu_module_unload(const gpu_module *loaded) {
    if (loaded->module && cudaFree(NULL) == cudaSuccess)
        (void)loaded->unload(loaded->module);
}

static inline gpu_error gpu_module_occupancy(const gpu_module *loaded, int *blocks, int threads) {
    return gpu_from_driver(loaded->occupancy(blocks, loaded->kernel, threads, 0));
}

/* The kernel takes one argument. */
static inline gpu_error gpu_module_launch(const gpu_module *loaded, int blocks, int threads,
                                          gpu_stream stream, void *argument) {
    return gpu_from_driver(loaded->launch(loaded->kernel, (unsigned)blocks, 1, 1, (unsigned)threads, 1, 1, 0,
                                          stream, &argument, NULL));
}

#else

typedef struct {
    hipModule_t module;
    hipFunction_t kernel;
    hipDeviceptr_t constants;
} gpu_module;

static inline gpu_error gpu_module_load(gpu_module *loaded, const void *code, const char *kernel,
                                        const char *constants) {
    size_t bytes;
    memset(loaded, 0, sizeof *loaded);
    hipError_t error = hipModuleLoadData(&loaded->module, code);
    error = error ? error : hipModuleGetFunction(&loaded->kernel, loaded->module, kernel);
    return error ? error : hipModuleGetGlobal(&loaded->constants, &bytes, loaded->module, constants);
}

static inline void gpu_module_unload(const gpu_module *loaded) {
    if (loaded->module)
        (void)hipModuleUnload(loaded->module);
}

static inline gpu_error gpu_module_occupancy(const gpu_module *loaded, int *blocks, int threads) {
    return hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(blocks, loaded->kernel, threads, 0);
}

static inline gpu_error gpu_module_launch(const gpu_module *loaded, int blocks, int threads,
                                          gpu_stream stream, void *argument) {
    return hipModuleLaunchKernel(loaded->kernel, (unsigned)blocks, 1, 1, (unsigned)threads, 1, 1, 0, stream,
                                 &argument, NULL);
}

#endif
#endif
#endif
