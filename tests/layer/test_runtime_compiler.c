/* The device side of the layer compiles at run time, where there are no standard headers. Compiling needs no
 * GPU. */
#include "harness.h"

#include <gpu_compiler.h>
#include <gpu_exact_sum.h>
#include <gpu_normal.h>
#include <gpu_philox.h>

enum { THREADS = 96 };

static const char source[] =
    "#include <gpu.h>\n"
    "#include <gpu_exact_sum.h>\n"
    "#include <gpu_normal.h>\n"
    "#include <gpu_sobol.h>\n"
    "extern \"C\" { GPU_CONSTANT uint64_t seed; }\n"
    "GPU_KERNEL GPU_LAUNCH_BOUNDS(256) sum_normals(gpu_exact_sum *total) {\n"
    "    gpu_exact_sum partial = {{0}};\n"
    "    double z = gpu_word_to_normal_double(gpu_philox_block(seed, gpu_thread_index(), 0).x);\n"
    "    gpu_exact_sum_add(&partial, gpu_vote_all(gpu_fast_exp2(z) < INFINITY) ? z : 0);\n"
    "    gpu_exact_sum_merge_block(total, &partial);\n"
    "}\n";

/* The caller frees the code with test_free. */
static char *compile_source(const char *architecture) {
    gpu_compiler compiler;
    if (!gpu_compiler_load(".", &compiler))
        fail_msg("%s", dlerror());
    gpu_compiler_set_target(&compiler, architecture);
    const char *options[] = {"-I" LAYER_FOLDER, compiler.target_option};
    void *program;
    size_t size = 0;
    assert_int_equal(compiler.create(&program, source, "kernel.c", 0, nullptr, nullptr), 0);
    if (compiler.compile(program, 2, options) != 0) {
        assert_int_equal(compiler.log_size(program, &size), 0);
        char *log = test_calloc(size + 1, 1);
        assert_int_equal(compiler.log(program, log), 0);
        fail_msg("%s", log);
    }
    assert_int_equal(compiler.code_size(program, &size), 0);
    char *code = test_malloc(size);
    assert_int_equal(compiler.code(program, code), 0);
    assert_int_equal(compiler.destroy(&program), 0);
    return code;
}

TEST(a_kernel_on_the_layer_compiles) {
    char *code = compile_source(GPU_COMPILER_IS_NVIDIAS ? "sm_80" : "gfx90a");
    assert_memory_equal(code, "\177ELF", 4);
    test_free(code);
}

TEST(the_compiled_kernel_runs) {
    if (lacks_device())
        skip();
    const uint64_t seed = 11;
    gpu_device_info info;
    gpu_module module;
    succeed(gpu_device_describe(0, &info));
    char *code = compile_source(info.architecture);
    succeed(gpu_module_load(&module, code, "sum_normals", "seed"));
    gpu_exact_sum total, *output = device_zeros(sizeof total);
    succeed(gpu_copy_to_device(module.constants, &seed, sizeof seed));
    succeed(gpu_module_launch(&module, 1, THREADS, nullptr, (void *)&output));
    fetch_and_free(&total, output, sizeof total);
    gpu_module_unload(&module);
    test_free(code);

    double expected = 0;
    for (uint32_t thread = 0; thread < THREADS; thread++)
        expected += gpu_word_to_normal_double(gpu_philox_block(seed, thread, 0).x);
    assert_true(fabs(gpu_exact_sum_to_double(&total) - expected) < 1e-11);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_kernel_on_the_layer_compiles),
                                       cmocka_unit_test(the_compiled_kernel_runs)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
