#include "user/payoff.h"

#include "input/numbers.h"
#include "input/terms.h"
#include "user/kernels.h"

#include <unistd.h>

static_assert((int)MAX_PARAMETERS <= (int)MAX_STATE, "one declaration serves both");

enum { MAX_FUNCTIONS = 200 };

#define FAULT(payoff, at, format, ...)                                                                       \
    mc_fail(GPUMC_INVALID, "%s:%d: " format, (payoff)->path, (at).line, __VA_ARGS__)

int mc_declared_index(const declaration *names, span name) {
    for (int i = 0; i < names->count; i++)
        if (mc_same_name(name, names->names[i].name))
            return i;
    return -1;
}

/* Moves to the comma or bracket that ends an item. */
static token item_end(token at) {
    for (int depth = 0; at.kind != TOKEN_END; at = mc_token_after(at)) {
        if (depth == 0 && (token_is(at, ",") || token_is(at, ")")))
            break;
        depth += token_is(at, "(") - token_is(at, ")");
    }
    return at;
}

static gpumc_status read_parameter(const struct user_payoff *payoff, token name, token end,
                                   double *fallback) {
    if (!mc_may_be_parameter(name.text))
        return FAULT(payoff, name,
                     "'%s' is a column or option with another meaning; give the parameter another name",
                     mc_excerpt(name.text).text);
    const token equals = mc_token_after(name);
    *fallback = REQUIRED;
    if (!token_is(equals, "="))
        return GPUMC_OK;
    const char *start = mc_token_after(equals).text.start;
    const span value = mc_trim((span){start, (size_t)(end.text.start - start)});
    return mc_parse_number(value, DECIMAL_POINT, fallback)
               ? FAULT(payoff, name, "the default '%s' is not a plain number", mc_excerpt(value).text)
               : GPUMC_OK;
}

static gpumc_status read_declaration(struct user_payoff *payoff, token word, int most, declaration *list) {
    const phrase title = mc_excerpt(word.text);
    if (list->line)
        return FAULT(payoff, word, "%s comes twice; list all the names in one", title.text);
    list->line = word.line;
    token end = mc_token_after(word);
    do {
        const token name = mc_token_after(end), after = mc_token_after(name);
        end = item_end(after);
        if (name.kind != TOKEN_NAME || name.text.length >= MAX_USER_NAME || end.kind == TOKEN_END ||
            (end.text.start != after.text.start && !token_is(after, "=")))
            return FAULT(payoff, name, "%s takes names with no type, such as %s(first, second = 1)",
                         title.text, title.text);
        if (mc_declared_index(list, name.text) >= 0)
            return FAULT(payoff, name, "'%s' comes twice, letter case and underscores aside",
                         mc_excerpt(name.text).text);
        if (list->count == most)
            return FAULT(payoff, name, "%s has more names than the limit of %d", title.text, most);
        declared_name *added = &list->names[list->count++];
        memcpy(added->name, name.text.start, name.text.length);
        if (list == &payoff->parameters)
            TRY(read_parameter(payoff, name, end, &added->fallback));
    } while (token_is(end, ","));
    return GPUMC_OK;
}

/* The count that indices such as now.price[2] call for, unless the file looks at the count itself. */
static int fewest_assets(const char *text) {
    long fewest = 1;
    for (token at = tokens_of(text); at.kind != TOKEN_END; at = mc_token_after(at)) {
        if (!token_is(at, ".") && !token_is(at, ">"))
            continue;
        const token field = mc_token_after(at), bracket = mc_token_after(field),
                    index = mc_token_after(bracket);
        if (token_is(field, "assets"))
            return 1;
        if ((token_is(field, "price") || token_is(field, "initial")) && token_is(bracket, "[") &&
            index.kind == TOKEN_NUMBER && token_is(mc_token_after(index), "]")) {
            const long place = strtol(index.text.start, nullptr, 10);
            fewest = place < fewest ? fewest : place < MAX_ASSETS ? place + 1 : MAX_ASSETS + 1;
        }
    }
    return (int)fewest;
}

static gpumc_status read_names(struct user_payoff *payoff) {
    bool has_on_date = false;
    for (token at = tokens_of(payoff->text), next; at.kind != TOKEN_END; at = next) {
        next = mc_token_after(at);
        if (token_is(next, "(")) {
            has_on_date |= token_is(at, "on_date");
            payoff->has_at_maturity |= token_is(at, "at_maturity");
            payoff->has_on_exercise |= token_is(at, "on_exercise");
            if (token_is(at, "PARAMETERS"))
                TRY(read_declaration(payoff, at, MAX_PARAMETERS, &payoff->parameters));
            if (token_is(at, "STATE"))
                TRY(read_declaration(payoff, at, MAX_STATE, &payoff->state));
        }
        payoff->uses_initial |=
            (token_is(at, ".") || token_is(at, ">")) &&
            (token_is(next, "initial") || token_is(next, "worst") || token_is(next, "best"));
        /* Another file's changes would not reach the cache, and a GPU's compiler has no headers. */
        if (token_is(at, "#") && token_is(next, "include") &&
            strncmp(mc_token_after(next).text.start, "<math.h>", strlen("<math.h>")) != 0)
            return FAULT(payoff, at, "a payoff is one file, which can include only %s", "<math.h>");
    }
    return has_on_date
               ? GPUMC_OK
               : mc_fail(GPUMC_INVALID, "%s must define real on_date(parameters p, state *s, fixing now)",
                         payoff->path);
}

bool mc_is_hook(token name) {
    return token_is(name, "on_date") || token_is(name, "at_maturity") || token_is(name, "on_exercise");
}

static bool is_named_elsewhere(const char *text, token name) {
    for (token at = mc_token_after(tokens_of(text)); at.kind != TOKEN_END; at = mc_token_after(at))
        if (at.text.start != name.text.start && at.text.length == name.text.length &&
            memcmp(at.text.start, name.text.start, at.text.length) == 0)
            return true;
    return false;
}

/* A misspelt hook would leave its cash out of the price. */
static gpumc_status check_functions(const struct user_payoff *payoff) {
    int count = 0;
    for (token name = mc_function_after(tokens_of(payoff->text)); name.kind != TOKEN_END;
         name = mc_function_after(name)) {
        if (++count > MAX_FUNCTIONS)
            return FAULT(payoff, name, "there are more functions than the limit of %d", MAX_FUNCTIONS);
        const token first_type = mc_token_after(mc_token_after(name));
        const bool takes_parameters =
            token_is(first_type, "parameters") ||
            (token_is(first_type, "const") && token_is(mc_token_after(first_type), "parameters"));
        if (takes_parameters && !mc_is_hook(name) && !is_named_elsewhere(payoff->text, name))
            return FAULT(payoff, name,
                         "nothing calls '%s'; the engine calls only on_date, at_maturity and on_exercise",
                         mc_excerpt(name.text).text);
    }
    return GPUMC_OK;
}

static gpumc_status read_text(struct user_payoff *payoff) {
    FILE *file = fopen(payoff->path, "rbe");
    if (!file)
        return mc_fail(GPUMC_INVALID, "cannot read %s: %m", payoff->path);
    buffer text = {0};
    gpumc_status status =
        mc_read_text_file(file, payoff->path, (file_limits){MEBIBYTES(1), MEBIBYTES(1)}, &text);
    (void)fclose(file);
    if (status == GPUMC_OK && !(payoff->text = strndup(text.size ? text.bytes : "", text.size)))
        status = mc_out_of_memory();
    free(text.bytes);
    return status;
}

static gpumc_status name_payoff(struct user_payoff *payoff) {
    const char *slash = strrchr(payoff->path, '/'), *base = slash ? slash + 1 : payoff->path;
    const span name = {base, strcspn(base, ".")};
    if (!name.length || name.length >= MAX_USER_NAME)
        return mc_fail(GPUMC_INVALID,
                       "%s: the file's name is the payoff's, and needs 1 to %d bytes before its dot",
                       payoff->path, MAX_USER_NAME - 1);
    if (mc_is_built_in_payoff(name) || mc_user_payoff_find(payoff->next, name))
        return mc_fail(GPUMC_INVALID, "%s: there is a payoff called '%s' already; rename the file",
                       payoff->path, mc_excerpt(name).text);
    memcpy(payoff->name, name.start, name.length);
    return GPUMC_OK;
}

static gpumc_status add_payoff(span path, struct user_payoff **first) {
    struct user_payoff *payoff = malloc(sizeof *payoff);
    if (!payoff)
        return mc_out_of_memory();
    *payoff = (struct user_payoff){
        .next = *first, .path = strndup(path.start, path.length), .lock = PTHREAD_MUTEX_INITIALIZER};
    *first = payoff;
    if (!payoff->path)
        return mc_out_of_memory();
    TRY(read_text(payoff));
    TRY(name_payoff(payoff));
    payoff->fewest_assets = fewest_assets(payoff->text);
    TRY(read_names(payoff));
    return check_functions(payoff);
}

gpumc_status mc_user_payoffs_load(span paths, struct user_payoff **first) {
    *first = nullptr;
    gpumc_status status = GPUMC_OK;
    if (access(paths.start, F_OK) == 0) {
        status = add_payoff(paths, first);
    } else {
        for (span path; status == GPUMC_OK && mc_next_field(&paths, ',', &path);)
            status = add_payoff(path, first);
    }
    if (status != GPUMC_OK) {
        mc_user_payoffs_free(*first);
        *first = nullptr;
    }
    return status;
}

void mc_user_payoffs_free(struct user_payoff *first) {
    for (struct user_payoff *next; first; first = next) {
        next = first->next;
        mc_user_kernels_free(first->kernels);
        free(first->path);
        free(first->text);
        free(first);
    }
}

struct user_payoff *mc_user_payoff_find(struct user_payoff *first, span name) {
    while (first && !mc_same_name(name, first->name))
        first = first->next;
    return first;
}
