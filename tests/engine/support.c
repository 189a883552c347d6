#include "support.h"

#include <stdlib.h>
#include <string.h>

bool on_gpu;

bool choose_device(int count, char **arguments) {
    on_gpu = count > 1 && strcmp(arguments[1], "gpu") == 0;
    if (count > 2)
        cmocka_set_test_filter(arguments[2]);
    return !on_gpu || gpumc_gpu_count() > 0;
}

int runs_or(int usual) {
    const char *text = getenv("RUNS"); // NOLINT(concurrency-mt-unsafe): nothing sets it
    return text ? (int)strtol(text, nullptr, 10) : usual;
}

static terms from_arguments(const char *format, va_list arguments) {
    terms result;
    if (vsnprintf(result.text, sizeof result.text, format, arguments) >= (int)sizeof result.text)
        abort();
    return result;
}

terms written(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const terms result = from_arguments(format, arguments);
    va_end(arguments);
    return result;
}

static bool is_option(const char *name) {
    const gpumc_name *known = gpumc_option_names();
    while (known->name && strcmp(known->name, name) != 0)
        known++;
    return known->name != nullptr;
}

gpumc_status add_terms(gpumc_book *book, gpumc_options *options, const char *text) {
    terms copy = written("%s", text);
    gpumc_status status = book ? gpumc_book_add(book, nullptr) : GPUMC_OK;
    for (char *rest = copy.text, *value; status == GPUMC_OK && (value = strtok_r(nullptr, " ", &rest));) {
        const char *name = strsep(&value, "=");
        if (is_option(name)) {
            status = gpumc_options_set(options, name, value);
            continue;
        }
        for (char *comma = value; (comma = strchr(comma, ','));)
            *comma = ' ';
        status = gpumc_book_set(book, name, value);
    }
    return status;
}

gpumc_options *new_options(const char *text) {
    gpumc_options *options = gpumc_options_new();
    if (add_terms(nullptr, options, written("device=%s %s", on_gpu ? "gpu" : "cpu", text).text) != GPUMC_OK)
        fail_msg("%s", gpumc_error());
    return options;
}

quote quote_of(const gpumc_results *results, size_t row) {
    const gpumc_result *r = gpumc_results_row(results, row);
    return (quote){r->status, r->price, r->std_error,         r->bias,
                   r->paths,  r->steps, *r->precision == 's', {""}};
}

quote try_price(const char *text) {
    gpumc_book *book = gpumc_book_new();
    gpumc_options *options = gpumc_options_new();
    gpumc_results *results = nullptr;
    const terms asked = written("device=%s %s", on_gpu ? "gpu" : "cpu", text);
    gpumc_status status = book && options ? add_terms(book, options, asked.text) : GPUMC_FAILED;
    if (status == GPUMC_OK)
        status = gpumc_price(book, options, &results);
    quote result = results ? quote_of(results, 0) : (quote){.price = NAN};
    result.status = status;
    result.asked = asked;
    gpumc_results_free(results);
    gpumc_options_free(options);
    gpumc_book_free(book);
    return result;
}

quote price(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const quote result = try_price(from_arguments(format, arguments).text);
    va_end(arguments);
    if (result.status != GPUMC_OK)
        fail_msg("%s\n%s", result.asked.text, gpumc_error());
    return result;
}

void price_all(const terms *trades, int count, const char *options_text, quote *quotes) {
    gpumc_book *book = gpumc_book_new();
    gpumc_options *options = new_options(options_text);
    for (int i = 0; i < count; i++)
        assert_int_equal(add_terms(book, options, trades[i].text), GPUMC_OK);
    gpumc_results *results;
    const gpumc_status status = gpumc_price(book, options, &results);
    if (status != GPUMC_OK && !(status == GPUMC_MISSED_TOLERANCE && strstr(options_text, "budget")))
        fail_msg("%s\n%s", options_text, gpumc_error());
    for (int i = 0; i < count; i++) {
        quotes[i] = quote_of(results, (size_t)i);
        quotes[i].asked = written("%s %s", trades[i].text, options_text);
    }
    gpumc_results_free(results);
    gpumc_options_free(options);
    gpumc_book_free(book);
}

quote plus(quote a, double factor, quote b) {
    a.price += factor * b.price;
    a.error += fabs(factor) * b.error;
    a.bias += fabs(factor) * b.bias;
    return a;
}

void assert_agrees(quote found, double truth, double slack) {
    if (!(fabs(found.price - truth) <= 4.5 * found.error + found.bias + slack))
        fail_msg("%s\ngives %.12g, with error %.3g and bias %.3g, and not %.12g", found.asked.text,
                 found.price, found.error, found.bias, truth);
}

void assert_near(double found, double truth, double slack) {
    if (!(fabs(found - truth) <= slack))
        fail_msg("%.17g is not within %.3g of %.17g", found, slack, truth);
}

void assert_same_bits(quote a, quote b) {
    if (a.price != b.price || a.error != b.error || a.bias != b.bias || a.paths != b.paths)
        fail_msg("%s\n%s\ngive %.17g and %.17g, with errors %.17g and %.17g", a.asked.text, b.asked.text,
                 a.price, b.price, a.error, b.error);
}
