#include <gpumc/gpumc.h>

int main(void) {
    const char *trade[] = {"payoff",   "european", "type", "call", "spot", "100", "strike", "100",
                           "maturity", "1",        "rate", "0.05", "vol",  "0.2", NULL};
    gpumc_book *book = gpumc_book_new();
    gpumc_results *results = NULL;
    int failed = gpumc_book_add(book, trade) || gpumc_price(book, NULL, &results);
    if (failed)
        fprintf(stderr, "%s\n", gpumc_error());
    else
        printf("%f +/- %f\n", gpumc_results_row(results, 0)->price, gpumc_results_row(results, 0)->std_error);
    gpumc_results_free(results);
    gpumc_book_free(book);
    return failed;
}
