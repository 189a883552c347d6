#include "gpu_compiler.h"
#include "input/text.h"
#include "user/bytes.h"
#include "user/cache.h"
#include "user/compilers.h"
#include "user/embedded.h"

typedef struct {
    gpu_compiler compiler;
    const char *const *options;
    int option_count;
} compilation;

static gpumc_status fail_with_log(const gpu_compiler *compiler, void *program) {
    size_t size = 0;
    (void)compiler->log_size(program, &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return mc_out_of_memory();
    (void)compiler->log(program, log);
    const gpumc_status status = mc_fail(GPUMC_INVALID, "%s", log);
    free(log);
    return status;
}

static gpumc_status take_code(const gpu_compiler *compiler, void *program, buffer *code) {
    size_t size = 0;
    if (compiler->code_size(program, &size) != 0 || size == 0)
        return mc_fail(GPUMC_FAILED, GPU_COMPILER_NAME " made no code");
    TRY(buffer_reserve(code, size));
    code->size = size;
    return compiler->code(program, code->bytes) ? mc_fail(GPUMC_FAILED, GPU_COMPILER_NAME " made no code")
                                                : GPUMC_OK;
}

static gpumc_status compile(const char *source, const void *context, buffer *code) {
    const compilation *c = context;
    void *program = nullptr;
    if (c->compiler.create(&program, source, "payoff.c", mc_embedded_count, mc_embedded_texts,
                           mc_embedded_names))
        return mc_fail(GPUMC_FAILED, GPU_COMPILER_NAME " does not start");
    const gpumc_status status = c->compiler.compile(program, c->option_count, c->options)
                                    ? fail_with_log(&c->compiler, program)
                                    : take_code(&c->compiler, program, code);
    (void)c->compiler.destroy(&program);
    return status;
}

gpumc_status mc_compile_for_gpu(const char *source, const char *architecture, buffer *code) {
    compilation c = {};
    if (!gpu_compiler_load(GPU_COMPILER_FOLDER, &c.compiler))
        return mc_fail(GPUMC_FAILED,
                       "a payoff file needs " GPU_COMPILER_NAME
                       " on a GPU (%s); install it, or use --device cpu",
                       dlerror());
    gpu_compiler_set_target(&c.compiler, architecture);
    const char *const options[] = {c.compiler.target_option, GPU_PLAIN_C_OPTIONS};
    c.options = options;
    c.option_count = COUNT_OF(options);
    char version[64];
    (void)snprintf(version, sizeof version, GPU_COMPILER_NAME " %d.%d %d", c.compiler.major, c.compiler.minor,
                   GPU_COMPILER_RELEASE);
    buffer identity = {0};
    gpumc_status status = mc_append_word(&identity, version);
    for (int i = 0; status == GPUMC_OK && i < c.option_count; i++)
        status = mc_append_word(&identity, options[i]);
    if (status == GPUMC_OK)
        status = mc_compile_cached(source, identity.bytes, compile, &c, code);
    free(identity.bytes);
    return status;
}
