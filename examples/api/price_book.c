/* Prices the CSV book named on the command line, with Greeks, for at most a minute. */
#include <gpumc/gpumc.h>
#include <time.h>

static int past_deadline(const gpumc_progress *progress, void *deadline) {
    (void)progress;
    return time(NULL) > *(const time_t *)deadline;
}

static void print_trade(const char *id, const gpumc_result *result) {
    printf("%s: %f +/- %f %s\n", id, result->price, result->std_error, result->message);
    for (size_t g = 0; g < result->greek_count; g++) {
        const gpumc_greek *greek = &result->greeks[g];
        for (size_t i = 0; i < greek->count; i++)
            printf("  %s[%zu] %f +/- %f\n", greek->name, i, greek->values[i], greek->std_errors[i]);
    }
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        fputs("give a book to read\n", stderr);
        return 2;
    }
    gpumc_book *book = gpumc_book_new();
    gpumc_options *options = gpumc_options_new();
    gpumc_results *results = NULL;
    time_t deadline = time(NULL) + 60;
    if (options)
        gpumc_options_set_progress(options, past_deadline, &deadline);

    int failed = gpumc_book_read_csv(book, file, argv[1]) || gpumc_options_set(options, "keep", "desk") ||
                 gpumc_options_set(options, "greeks", NULL) || gpumc_price(book, options, &results);
    if (failed)
        fprintf(stderr, "%s\n", gpumc_error());
    /* A run that was stopped, or missed its tolerance, has results too. */
    for (size_t row = 0; results && row < gpumc_book_size(book); row++)
        print_trade(gpumc_book_text(book, row, "id"), gpumc_results_row(results, row));

    gpumc_results_free(results);
    gpumc_options_free(options);
    gpumc_book_free(book);
    fclose(file);
    return failed;
}
