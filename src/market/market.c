/* Loads a market file, and looks things up in it. */
#include "market/market.h"

#include "input/json_dates.h"
#include "input/text_file.h"
#include "market/quoted_surface.h"
#include "market/read_underlying.h"
#include <errno.h>
#include <math.h>

enum { MAX_UNDERLYINGS = 100000, MAX_PAIRS = 2000000, MAX_NOTED_ERRORS = 10 };
#define MAX_MARKET_BYTES MEBIBYTES(64)

/* A forward rate beyond this is a typing error, and would overflow once carried on past the last date. */
static const double steepest_forward = 2;

static int compare_name(const void *wanted, const void *entry) {
    const span *text = wanted;
    const char *name = ((const underlying *)entry)->data.name;
    for (size_t i = 0; i < text->length; i++)
        if (lower_case(text->start[i]) != lower_case(name[i]))
            return lower_case(text->start[i]) - lower_case(name[i]);
    return name[text->length] ? -1 : 0;
}

static int compare_underlyings(const void *one, const void *other) {
    span name = span_of(((const underlying *)one)->data.name);
    return compare_name(&name, other);
}

static int compare_pairs(const void *one, const void *other) {
    const correlated_pair *a = one, *b = other;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    return (a->second > b->second) - (a->second < b->second);
}

static correlated_pair pair_of(const underlying *one, const underlying *other) {
    return one < other ? (correlated_pair){.first = one, .second = other}
                       : (correlated_pair){.first = other, .second = one};
}

const underlying *mc_market_find(const struct market *market, span name) {
    return bsearch(&name, market->underlyings, market->underlying_count, sizeof(underlying), compare_name);
}

const double *mc_market_correlation(const struct market *market, const underlying *one,
                                    const underlying *other) {
    correlated_pair wanted = pair_of(one, other);
    const correlated_pair *found =
        bsearch(&wanted, market->pairs, market->pair_count, sizeof wanted, compare_pairs);
    return found ? &found->value : nullptr;
}

static gpumc_status append_note(buffer *notes, const char *text, const char *suffix) {
    TRY(buffer_reserve(notes, strlen(text) + strlen(suffix) + 2));
    notes->size +=
        (size_t)sprintf(notes->bytes + notes->size, "%s%s%s", notes->size ? "\n" : "", text, suffix);
    return GPUMC_OK;
}

gpumc_status mc_format_market_notes(const struct market *market, buffer *notes) {
    size_t error_count = 0;
    for (size_t i = 0; market && i < market->underlying_count; i++) {
        const underlying *entry = &market->underlyings[i];
        const char *fit_notes = entry->quotes ? entry->quotes->notes : nullptr;
        if (fit_notes)
            TRY(append_note(notes, fit_notes, ""));
        if (entry->error && error_count++ < MAX_NOTED_ERRORS)
            TRY(append_note(notes, entry->error, " (trades on other underlyings are not affected)"));
    }
    return GPUMC_OK;
}

static gpumc_status check_curve(const json_node *node, dated_values logs) {
    for (size_t i = 0; i < logs.count; i++) {
        double start = i ? logs.times[i - 1] : 0, fall = (i ? logs.values[i - 1] : 0) - logs.values[i];
        if (logs.times[i] < 0)
            return NODE_FAULT(node, "the date %s is before today", mc_written_date(node, i).text);
        if (logs.times[i] == 0 && fall != 0)
            return NODE_FAULT(node, "today's discount factor must be 1");
        if (fabs(fall) > steepest_forward * (logs.times[i] - start))
            return NODE_FAULT(node, "the forward rate up to %s is %.4g; it must be from %g to %g",
                              mc_written_date(node, i).text, fall / (logs.times[i] - start),
                              -steepest_forward, steepest_forward);
    }
    return GPUMC_OK;
}

static gpumc_status read_curve(const json_node *root, struct market *market) {
    static const char *const keys[] = {"dates", "zero_rates", "discount_factors", "rate"};
    static const column_rule factor_rule = {"discount_factor", AS_NUMBER(1e-100, 1e100)};
    const column_rule *rate_rule = &mc_columns[COLUMN_RATE];
    json_node curve = mc_node_member(root, "curve");
    TRY(mc_node_either(&curve, mc_node_member(root, "rate")));
    if (json_is_number(curve.value) || json_is_string(curve.value))
        return mc_node_number(&curve, rate_rule, &market->rate);
    TRY(mc_node_object(&curve, NAMES_OF(keys)));
    json_node flat = mc_node_member(&curve, "rate"), factors = mc_node_member(&curve, "discount_factors");
    json_node values = mc_node_member(&curve, "zero_rates");
    TRY(mc_node_either(&values, factors));
    TRY(mc_node_either(&values, flat));
    if (flat.value) {
        TRY(mc_node_either(&flat, mc_node_member(&curve, "dates")));
        return mc_node_number(&flat, rate_rule, &market->rate);
    }
    dated_values read;
    TRY(mc_read_dated_values(&curve, factors.value ? "discount_factors" : "zero_rates", nullptr,
                             factors.value ? &factor_rule : rate_rule, market, &read));
    for (size_t i = 0; i < read.count; i++)
        read.values[i] = factors.value ? log(read.values[i]) : -read.values[i] * read.times[i];
    TRY(check_curve(&curve, read));
    market->log_discounts = mc_values_to_come(read);
    return market->log_discounts.count ? GPUMC_OK : NODE_FAULT(&curve, "it needs a date after today");
}

static gpumc_status read_underlyings(const json_node *node, struct market *market) {
    size_t count = json_object_size(node->value);
    if (node->value && !json_is_object(node->value))
        return NODE_FAULT(node, "it must be an object whose keys are the underlyings' names");
    if (count > MAX_UNDERLYINGS)
        return NODE_FAULT(node, "%zu underlyings are more than the limit of %d", count, MAX_UNDERLYINGS);
    underlying *all = market->underlyings = ARENA_NEW(&market->pool, underlying, count);
    if (!all)
        return mc_out_of_memory();
    json_node entry = {.parent = node};
    json_object_foreach(node->value, entry.key, entry.value) {
        underlying *read = &all[market->underlying_count++];
        span name = mc_trim(span_of(entry.key));
        char *copy = ARENA_NEW(&market->pool, char, name.length + 1);
        if (!copy)
            return mc_out_of_memory();
        read->data.name = memcpy(copy, name.start, name.length);
        const gpumc_status status = mc_read_underlying(&entry, market, read);
        if (status != GPUMC_INVALID)
            TRY(status);
        else if (!(read->error = mc_arena_copy(&market->pool, gpumc_error(), strlen(gpumc_error()) + 1)))
            return mc_out_of_memory();
    }
    qsort(all, count, sizeof *all, compare_underlyings);
    for (size_t i = 1; i < count; i++)
        if (compare_underlyings(&all[i - 1], &all[i]) == 0)
            return NODE_FAULT(node, "'%s' comes twice; letter case does not tell names apart",
                              mc_excerpt(span_of(all[i].data.name)).text);
    return GPUMC_OK;
}

static gpumc_status read_pair(const json_node *node, const struct market *market, correlated_pair *pair) {
    if (json_array_size(node->value) != 3)
        return NODE_FAULT(node, "it must be two names and a number, such as [\"ABC\", \"XYZ\", 0.6]");
    const underlying *named[2];
    for (size_t i = 0; i < 2; i++) {
        json_node element = mc_node_element(node, i);
        span name = {0};
        TRY(mc_node_text(&element, &name));
        named[i] = mc_market_find(market, name);
        if (!named[i])
            return NODE_FAULT(&element, "'%s' is not among the underlyings", mc_excerpt(name).text);
    }
    *pair = pair_of(named[0], named[1]);
    pair->position = node->index;
    json_node value = mc_node_element(node, 2);
    TRY(mc_node_number(&value, &mc_columns[COLUMN_CORRELATION], &pair->value));
    if (named[0] == named[1] && pair->value != 1)
        return NODE_FAULT(node, "an underlying's correlation with itself is 1");
    return GPUMC_OK;
}

static gpumc_status read_correlations(const json_node *node, struct market *market) {
    TRY(mc_node_list(node, MAX_PAIRS, &market->pair_count));
    correlated_pair *pairs = market->pairs = ARENA_NEW(&market->pool, correlated_pair, market->pair_count);
    if (!pairs)
        return mc_out_of_memory();
    for (size_t i = 0; i < market->pair_count; i++) {
        json_node entry = mc_node_element(node, i);
        TRY(read_pair(&entry, market, &pairs[i]));
    }
    qsort(pairs, market->pair_count, sizeof *pairs, compare_pairs);
    for (size_t i = 1; i < market->pair_count; i++) {
        json_node entry = mc_node_element(node, pairs[i].position);
        if (compare_pairs(&pairs[i - 1], &pairs[i]) == 0 && pairs[i - 1].value != pairs[i].value)
            return NODE_FAULT(&entry, "the same pair has another value at [%zu]", pairs[i - 1].position);
    }
    return GPUMC_OK;
}

static gpumc_status read_root(const json_node *root, struct market *market) {
    static const char *const keys[] = {"date", "curve", "rate", "underlyings", "correlation"};
    TRY(mc_node_object(root, NAMES_OF(keys)));
    json_node date = mc_node_member(root, "date"), underlyings = mc_node_member(root, "underlyings");
    json_node correlation = mc_node_member(root, "correlation");
    TRY(mc_node_date(&date, &market->today));
    TRY(read_curve(root, market));
    TRY(read_underlyings(&underlyings, market));
    TRY(read_correlations(&correlation, market));
    market->path = mc_arena_copy(&market->pool, root->key, strlen(root->key) + 1);
    return market->path ? GPUMC_OK : mc_out_of_memory();
}

static gpumc_status read_json(const buffer *text, const char *name, unsigned date_order,
                              struct market *market) {
    json_error_t error;
    errno = 0;
    json_t *root =
        json_loadb(text->bytes, text->size, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error);
    /* Jansson reports most failed allocations as faults of syntax. */
    if (!root && errno == ENOMEM)
        return mc_out_of_memory();
    if (!root)
        return mc_fail(GPUMC_INVALID, "%s line %d, column %d: not valid JSON: %s", name, error.line,
                       error.column, mc_excerpt(span_of(error.text)).text);
    gpumc_status status = mc_normalize_json_dates(root, date_order, &market->date_orders);
    if (status == GPUMC_OK)
        status = read_root(&(json_node){.value = root, .key = name}, market);
    json_decref(root);
    return status;
}

gpumc_status mc_market_read(FILE *file, const char *name, unsigned date_order, struct market **loaded) {
    *loaded = calloc(1, sizeof **loaded);
    if (!*loaded)
        return mc_out_of_memory();
    buffer text = {0};
    gpumc_status status =
        mc_read_text_file(file, name, (file_limits){MAX_MARKET_BYTES, MAX_MARKET_BYTES}, &text);
    if (status == GPUMC_OK)
        status = read_json(&text, name, date_order, *loaded);
    free(text.bytes);
    if (status != GPUMC_OK) {
        mc_market_free(*loaded);
        *loaded = nullptr;
    }
    return status;
}

gpumc_status mc_market_load(const char *path, unsigned date_order, struct market **loaded) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return mc_fail(GPUMC_INVALID, "%s: cannot open it: %s", path, strerror(errno));
    gpumc_status status = mc_market_read(file, path, date_order, loaded);
    (void)fclose(file);
    return status;
}

void mc_market_free(struct market *market) {
    if (!market)
        return;
    for (size_t i = 0; i < market->underlying_count; i++)
        mc_free_quoted_surface(market->underlyings[i].quotes);
    mc_arena_free(&market->pool);
    free(market);
}
