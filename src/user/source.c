#include "user/source.h"

#include "kernels/real.h"
#include "user/translate.h"

#include <stdlib.h>

/* Makes the compiler name the user's file and line. */
static void put_place(FILE *out, const char *path, int line) {
    (void)fprintf(out, "#line %d \"", line);
    for (; *path; path++)
        (void)fprintf(out, *path == '"' || *path == '\\' ? "\\%c" : "%c",
                      (unsigned char)*path < ' ' ? ' ' : *path);
    (void)fputs("\"\n", out);
}

static void put_names(FILE *out, const char *path, const char *macro, const declaration *list,
                      const char *suffix) {
    put_place(out, path, list->line ? list->line : 1);
    (void)fprintf(out, "#define %s", macro);
    for (int i = 0; i == 0 || i < list->count; i++) {
        (void)fputs(i ? ", " : " ", out);
        mc_write_identifier(out, span_of(list->count ? list->names[i].name : "unused"));
        (void)fputs(suffix, out);
    }
    (void)fputc('\n', out);
}

/* Renames the file's own functions, so that they can share a name with the kernel's. */
static void put_own_names(FILE *out, const char *text) {
    for (token name = mc_function_after(tokens_of(text)); name.kind != TOKEN_END;
         name = mc_function_after(name)) {
        const int length = (int)name.text.length;
        if (!mc_is_hook(name) && !mc_is_cpp_keyword(name.text))
            (void)fprintf(out, "#undef %.*s\n#define %.*s(...) own_%.*s(__VA_ARGS__)\n", length,
                          name.text.start, length, name.text.start, length, name.text.start);
    }
}

char *mc_user_source(const struct user_payoff *payoff, kernel_variant variant, bool for_gpu) {
    char *text = nullptr;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return nullptr;
    const int capacity = variant.assets <= (for_gpu ? ASSET_GROUP : 1) ? variant.assets : MAX_ASSETS;
    (void)fprintf(out,
                  "#define REAL_BITS %d\n#define DRAW %d\n#define ASSET_CAPACITY %d\n#define USER_ASSETS %d\n"
                  "#define USER_MODEL %d\n#define USER_HAS_EVENTS %d\n#define USER_STATE_COUNT %d\n",
                  variant.bits, variant.draw, capacity, variant.assets, variant.model, variant.has_events,
                  payoff->state.count ? payoff->state.count : 1);
    (void)fprintf(out, "#define WALK %d\n", variant.walk);
    put_names(out, payoff->path, "USER_PARAMETERS", &payoff->parameters, "");
    put_names(out, payoff->path, "USER_STATE", &payoff->state, "");
    put_names(out, payoff->path, "USER_STATE_AT_ZERO", &payoff->state, " = 0");
    put_place(out, "gpumc", 1);
    (void)fprintf(out, "#include \"kernels/%s\"\n#include \"kernels/payoffs/user_words.h\"\n%s%s%s",
                  for_gpu ? "user_gpu_driver.c" : "cpu_driver.c",
                  for_gpu ? "namespace user_file {\nGPU_PLAIN_DATA_BEGIN\n" : "",
                  payoff->state.count ? "" : "STATE(unused)\n",
                  payoff->has_at_maturity ? "" : "real at_maturity(parameters p, state *s) { return 0; }\n");
    put_own_names(out, payoff->text);
    put_place(out, payoff->path, 1);
    mc_write_translated(out, payoff->text, variant.bits == 32, for_gpu);
    (void)fputs(for_gpu ? "GPU_PLAIN_DATA_END\n}\n" : "", out);
    const bool failed = ferror(out);
    if (fclose(out) == 0 && !failed)
        return text;
    free(text);
    return nullptr;
}
