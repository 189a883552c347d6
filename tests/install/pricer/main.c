/* Prices a European call through the C API. */
#include <gpumc/gpumc.h>

int main(void) {
    const char *call[] = {"payoff",   "european", "type", "call", "spot", "100", "strike", "100",
                          "maturity", "1",        "rate", "0.05", "vol",  "0.2", NULL};
    gpumc_book *book = gpumc_book_new();
    gpumc_results *results = NULL;
    int priced =
        book && gpumc_book_add(book, call) == GPUMC_OK && gpumc_price(book, NULL, &results) == GPUMC_OK;
    if (priced)
        printf("%.17g %.17g\n", gpumc_results_row(results, 0)->price,
               gpumc_results_row(results, 0)->std_error);
    else
        fprintf(stderr, "%s\n", gpumc_error());
    gpumc_results_free(results);
    gpumc_book_free(book);
    return !priced;
}
