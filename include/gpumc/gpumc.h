/* The C API of gpumc: fill a book, price it, read the results.
 *
 * Any function may be called from many threads at once, so long as no thread changes or frees an object that
 * another is using. The library never prints, never exits and leaves the caller's current GPU as it was. */
#ifndef GPUMC_GPUMC_H
#define GPUMC_GPUMC_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GPUMC_API __attribute__((visibility("default")))

typedef enum {
    GPUMC_OK = 0,
    GPUMC_INVALID,          /* bad input */
    GPUMC_FAILED,           /* a device, an allocation or a payoff failed */
    GPUMC_MISSED_TOLERANCE, /* the budget ran out; the estimate and its error still hold */
    GPUMC_INTERRUPTED       /* the progress callback asked to stop */
} gpumc_status;

GPUMC_API const char *gpumc_version(void);

/* Why this thread's last failing call failed, one fault a line. Valid until the thread's next call. */
GPUMC_API const char *gpumc_error(void);

/* The index of the name that `text` most likely misspells or abbreviates; -1 if none is near. */
GPUMC_API int gpumc_find_nearest_name(const char *text, const char *const *names, size_t count);

/* For a signal handler that is about to end the process, and safe in one: returns when the temporary files of
 * compilations in progress are gone. Without it they are removed just after the process ends. */
GPUMC_API void gpumc_remove_temporary_files(void);

/* ---- Options ---- */

typedef struct gpumc_options gpumc_options;

/* A name that a book or the options accept. The lists end with a NULL name. */
typedef struct {
    const char *name;     /* with underscores; the command's flag has hyphens */
    const char *argument; /* what to call the value in help; NULL for a switch */
    const char *help;
} gpumc_name;

GPUMC_API const gpumc_name *gpumc_option_names(void);
GPUMC_API gpumc_options *gpumc_options_new(void);
GPUMC_API void gpumc_options_free(gpumc_options *options);

/* Takes the command's options by name, such as ("rel_tol", "1e-4"). A switch takes "true", "false" or NULL
 * for true. "market" and "payoff_file" read their file at once, so "date_order" goes before "market". */
GPUMC_API gpumc_status gpumc_options_set(gpumc_options *options, const char *name, const char *value);

typedef struct {
    size_t trades_done, trades;
    double fraction; /* of the whole run, estimated */
    size_t row;      /* the first unfinished trade, which the next three fields describe */
    double price, std_error;
    uint64_t paths;
} gpumc_progress;

/* Runs on the pricing thread after each batch of paths, and about every 50 ms between them. Return nonzero to
 * stop. */
typedef int (*gpumc_progress_callback)(const gpumc_progress *progress, void *context);
GPUMC_API void gpumc_options_set_progress(gpumc_options *options, gpumc_progress_callback callback,
                                          void *context);

/* Processes that make the same call with the same input, and share its work. */
typedef struct {
    int rank, size;
    int local_rank, local_size; /* among the processes on this node, which divide its GPUs and cores */
    /* Replaces each word by its sum over all processes, modulo 2^64. Returns nonzero on failure. */
    int (*sum)(uint64_t *words, size_t count, void *context);
    void *context;
} gpumc_team;

GPUMC_API void gpumc_options_set_team(gpumc_options *options, const gpumc_team *team);

/* ---- Books ---- */

typedef struct gpumc_book gpumc_book;

GPUMC_API const gpumc_name *gpumc_column_names(void);
GPUMC_API gpumc_book *gpumc_book_new(void);
GPUMC_API void gpumc_book_free(gpumc_book *book);

/* Appends a trade. `cells` is column, text, column, text ... NULL; it may itself be NULL, for an empty row.
 * Cells are checked when the book is priced. */
GPUMC_API gpumc_status gpumc_book_add(gpumc_book *book, const char *const *cells);

/* Fill one cell of the last trade. */
GPUMC_API gpumc_status gpumc_book_set(gpumc_book *book, const char *column, const char *text);
GPUMC_API gpumc_status gpumc_book_set_numbers(gpumc_book *book, const char *column, const double *values,
                                              size_t count);

/* Appends the trades of a CSV file or an .xlsx workbook. `name` stands for the file in messages. `sheet`
 * names the workbook's sheet; it may be NULL if only one holds a book. */
GPUMC_API gpumc_status gpumc_book_read(gpumc_book *book, FILE *file, const char *name, const char *sheet);

/* The same, with no `sheet`. */
GPUMC_API gpumc_status gpumc_book_read_csv(gpumc_book *book, FILE *file, const char *name);

GPUMC_API size_t gpumc_book_size(const gpumc_book *book);

/* The text of a cell, "" if it is empty or was given as numbers. Valid until the book changes. */
GPUMC_API const char *gpumc_book_text(const gpumc_book *book, size_t row, const char *column);

/* ---- Pricing ---- */

typedef struct gpumc_results gpumc_results;

typedef struct {
    const char *name; /* "delta", "gamma", "vega", "rho", "theta", or one that was asked for */
    int is_list;      /* one value an asset, pair or expiry, even where there is only one */
    size_t count;
    const double *values, *std_errors;
} gpumc_greek;

/* The library owns these, and later versions may add fields at the end. */
typedef struct {
    gpumc_status status;
    const char *message;           /* "" if the status is GPUMC_OK */
    double price, std_error, bias; /* NaN where there is no figure */
    uint64_t paths;
    size_t greek_count;
    const gpumc_greek *greeks;
    uint32_t steps;
    const char *sampler, *precision; /* as chosen for this trade */
} gpumc_result;

typedef struct {
    gpumc_result total; /* of the trades that have a price; its lists follow `underlyings` */
    size_t underlying_count;
    const char *const *underlyings;
    const char *device;
    uint64_t seed;
    double seconds;
    const char *notes;    /* what the user should know, such as a surface's worst fit; one a line, or "" */
    size_t omitted_count; /* trades with no price; unless it is 0, `total` is partial */
} gpumc_summary;

/* Checks the whole book, then prices it; `options` may be NULL. `*results` is NULL only if nothing was
 * priced. Otherwise the caller frees it, whatever the status, and each trade has a status of its own. With
 * "keep_going", bad rows make the status GPUMC_FAILED, not GPUMC_INVALID. */
GPUMC_API gpumc_status gpumc_price(const gpumc_book *book, const gpumc_options *options,
                                   gpumc_results **results);
GPUMC_API const gpumc_result *gpumc_results_row(const gpumc_results *results, size_t row);
GPUMC_API const gpumc_summary *gpumc_results_summary(const gpumc_results *results);
GPUMC_API void gpumc_results_free(gpumc_results *results);

/* ---- Paths ---- */

typedef struct {
    size_t path_count, time_count, asset_count;
    double *times;   /* [time], from 0 */
    double *prices;  /* [path][time][asset] */
    double *payoffs; /* [path], discounted, for one unit */
} gpumc_paths;

/* Independent paths `first` to `first + count` of one trade, on its dates and at least "steps" steps. */
GPUMC_API gpumc_status gpumc_simulate(const gpumc_book *book, size_t row, const gpumc_options *options,
                                      uint64_t first, size_t count, gpumc_paths **paths);
GPUMC_API void gpumc_paths_free(gpumc_paths *paths);

/* ---- Pi ---- */

typedef struct {
    double estimate, std_error, seconds;
    uint64_t samples;
    char device[128];
} gpumc_pi_result;

/* `method` is "random", "sobol" or "midpoint". The option "paths" is the number of samples. */
GPUMC_API gpumc_status gpumc_pi(const char *method, const gpumc_options *options, gpumc_pi_result *result);

/* ---- Devices ---- */

typedef struct {
    char name[128];
    char architecture[64]; /* such as "sm_90", "gfx90a" or "avx2" */
    int processors;        /* multiprocessors, or threads of the CPU */
    uint64_t memory_bytes;
} gpumc_device;

#define GPUMC_CPU (-1)

GPUMC_API const char *gpumc_backend(void); /* "cuda", "hip" or "cpu" */
GPUMC_API int gpumc_gpu_count(void);
GPUMC_API gpumc_status gpumc_device_describe(int index, gpumc_device *device); /* a GPU, or GPUMC_CPU */

#ifdef __cplusplus
}
#endif

#endif
