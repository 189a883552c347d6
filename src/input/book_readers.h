/* The readers of each file format. On failure the caller truncates the book. */
#ifndef GPUMC_INPUT_BOOK_READERS_H
#define GPUMC_INPUT_BOOK_READERS_H

#include "input/book.h"

[[nodiscard]] gpumc_status mc_read_csv_book(gpumc_book *book, span text, const char *name);

/* `sheet_name` is nullptr for the only visible sheet that has a book's header. */
[[nodiscard]] gpumc_status mc_read_xlsx_book(gpumc_book *book, span bytes, const char *name,
                                             const char *sheet_name);

#endif
