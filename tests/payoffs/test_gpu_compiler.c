/* Users' payoffs compile for a GPU from the embedded sources. It needs no GPU. */
#include "gpu_compiler.h"
#include "kernels/catalogue.h"
#include "user/compilers.h"
#include "user/source.h"

#include "kernels/job.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* For AMD, one has 64-wide wavefronts and one 32-wide. */
static const char *const architectures[] = {GPU_COMPILER_IS_NVIDIAS ? "sm_80" : "gfx942",
                                            GPU_COMPILER_IS_NVIDIAS ? "sm_120" : "gfx1100"};

static gpumc_status compile(const char *path, const char *more, kernel_variant variant) {
    static size_t call_count;
    const char *architecture = architectures[call_count++ % 2];
    struct user_payoff *payoff;
    assert_int_equal(mc_user_payoffs_load(span_of(path), &payoff), GPUMC_OK);
    char *own_text = payoff->text;
    assert_true(asprintf(&payoff->text, "%s%s", own_text, more) > 0);
    free(own_text);
    char *source = mc_user_source(payoff, variant, true);
    buffer code = {0};
    const gpumc_status status = mc_compile_for_gpu(source, architecture, &code);
    if (status == GPUMC_OK) {
        assert_non_null(memmem(code.bytes, code.size, "user_kernel", sizeof "user_kernel"));
        assert_non_null(memmem(code.bytes, code.size, "\0user_constants", sizeof "\0user_constants"));
    }
    free(code.bytes);
    free(source);
    mc_user_payoffs_free(payoff);
    return status;
}

static void every_model_compiles(void **unused) {
    (void)unused;
    static const char *const files[] = {EXAMPLES "accumulator.c", EXAMPLES "variance_swap.c",
                                        EXAMPLES "target_forward.c"};
    static const char helper[] =
        "#include <math.h>\nstatic real helper(real x) { return pow(x, 2) + exp(x); }\n";
    static const int assets[] = {1, 2, 3, 1, 12};
    for (int model = 0; model < any_model; model++) {
        const kernel_variant variant = {model,
                                        assets[model % 5],
                                        model % 2,
                                        model % 3 ? DRAW_BY_BRIDGE : DRAW_IN_ORDER,
                                        model < 3 ? 32 : 64,
                                        WALK_TO_END};
        if (compile(files[model % 3], helper, variant) != GPUMC_OK)
            fail_msg("%s", gpumc_error());
    }
}

static void early_exercise_compiles(void **unused) {
    (void)unused;
    for (int walk = WALK_BY_RULE; walk <= WALK_TO_STUDY; walk++) {
        const kernel_variant variant = {heston_model, 2, true, DRAW_IN_ORDER, 32, walk};
        if (compile(EXAMPLES "bermudan_asian.c", "", variant) != GPUMC_OK)
            fail_msg("%s", gpumc_error());
    }
}

static void c_that_is_not_cpp_compiles(void **unused) {
    (void)unused;
    for (int bits = 32; bits <= 64; bits *= 2) {
        const kernel_variant variant = {lognormal_model, 1, false, DRAW_IN_ORDER, bits, WALK_TO_END};
        if (compile(EXAMPLES "../../tests/payoffs/portable.payoff", "", variant) != GPUMC_OK)
            fail_msg("%s", gpumc_error());
    }
}

static void an_error_names_the_file_and_line(void **unused) {
    (void)unused;
    const kernel_variant variant = {lognormal_model, 1, false, DRAW_IN_ORDER, 32, WALK_TO_END};
    assert_int_equal(compile(EXAMPLES "accumulator.c", "real broken(void) { return nothing; }\n", variant),
                     GPUMC_INVALID);
    assert_non_null(
        strstr(gpumc_error(), GPU_COMPILER_IS_NVIDIAS ? "accumulator.c(12)" : "accumulator.c:12:"));
}

static void c_that_cannot_be_translated_is_named(void **) {
    const kernel_variant variant = {lognormal_model, 1, false, DRAW_IN_ORDER, 32, WALK_TO_END};
    assert_int_equal(compile(EXAMPLES "accumulator.c",
                             "real get_last(void) { real a[3] = {[2] = 1}; return a[2]; }\n", variant),
                     GPUMC_INVALID);
    assert_non_null(strstr(gpumc_error(), "GPUs lack array designators"));
    assert_non_null(strstr(gpumc_error(), "--device cpu"));
}

static void a_gpu_newer_than_nvrtc_gets_ptx(void **unused) {
    (void)unused;
    if (!GPU_COMPILER_IS_NVIDIAS)
        skip();
    static const char source[] = "extern \"C\" __global__ void store_one(int *x) { *x = 1; }";
    buffer binary = {}, between_releases = {}, newest = {};
    assert_int_equal(mc_compile_for_gpu(source, "sm_90", &binary), GPUMC_OK);
    assert_memory_equal(binary.bytes, "\177ELF", 4);
    assert_int_equal(mc_compile_for_gpu(source, "sm_99", &between_releases), GPUMC_OK);
    assert_non_null(strstr(between_releases.bytes, ".target sm_90\n"));
    assert_int_equal(mc_compile_for_gpu(source, "sm_990", &newest), GPUMC_OK);
    assert_non_null(strstr(newest.bytes, ".entry store_one"));
    free(binary.bytes);
    free(between_releases.bytes);
    free(newest.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_model_compiles),
                                       cmocka_unit_test(early_exercise_compiles),
                                       cmocka_unit_test(c_that_is_not_cpp_compiles),
                                       cmocka_unit_test(a_gpu_newer_than_nvrtc_gets_ptx),
                                       cmocka_unit_test(c_that_cannot_be_translated_is_named),
                                       cmocka_unit_test(an_error_names_the_file_and_line)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
