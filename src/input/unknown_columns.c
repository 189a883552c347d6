/* Refuses columns that no trade could use, and says what may have been meant. */
#include "input/book.h"
#include "user/payoff.h"

static const char *nearer(span name, const char *one, const char *other) {
    const char *const both[] = {*one ? one : nullptr, other};
    return mc_nearest_name(name, NAMES_OF(both));
}

static phrase advice_on(const own_column *column, const gpumc_options *options) {
    span name = span_of(column->name);
    const char *nearest = mc_nearest_name(name, NAMES_OF(mc_columns)), *kind = "";
    for (const struct user_payoff *payoff = options->user_payoff; payoff; payoff = payoff->next)
        for (int i = 0; i < payoff->parameters.count; i++)
            nearest = nearer(name, nearest, payoff->parameters.names[i].name);
    /* Python's keywords mix options with columns, so there a slip may be of either. */
    for (const gpumc_name *option = gpumc_option_names(); option->name; option++)
        if (mc_same_name(name, option->name) ||
            (!column->origin.file && nearer(name, nearest, option->name) == option->name)) {
            nearest = option->name;
            kind = ", an option of the whole run";
        }
    phrase advice = {""};
    if (*nearest)
        (void)snprintf(advice.text, sizeof advice.text, "; the nearest known name is %s%s", nearest, kind);
    return advice;
}

gpumc_status mc_book_check_columns(const gpumc_book *book, const gpumc_options *options) {
    gpumc_status status = GPUMC_OK;
    size_t count;
    const own_column *columns = mc_book_own_columns(book, &count);
    for (const own_column *column = columns; count--; column++) {
        if (mc_name_listed(options->keep, column->name) || mc_is_user_column(options, column->name))
            continue;
        bool follows = status != GPUMC_OK;
        status =
            mc_fail(GPUMC_INVALID,
                    "%s%s%sunknown column '%s'%s. If it is not meant to move the price, name it in --keep",
                    follows ? gpumc_error() : "", follows ? "\n" : "", mc_origin_prefix(column->origin).text,
                    mc_excerpt(span_of(column->name)).text, advice_on(column, options).text);
    }
    return status;
}
