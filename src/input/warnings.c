#include "input/warnings.h"

#include "input/book.h"
#include "input/dates.h"
#include <stdarg.h>

enum { MAX_NOTES_PER_KIND = 10, MAX_NOTE_BYTES = 1024 };

typedef struct {
    const gpumc_book *book;
    buffer *notes;
    gpumc_status status;
} note_writer;

__attribute__((format(printf, 2, 3))) static void add_note(note_writer *writer, const char *format, ...) {
    buffer *notes = writer->notes;
    if (writer->status != GPUMC_OK ||
        (writer->status = buffer_reserve(notes, MAX_NOTE_BYTES + 1)) != GPUMC_OK)
        return;
    char *note = notes->bytes + notes->size;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(note, MAX_NOTE_BYTES, format, arguments);
    va_end(arguments);
    notes->size = (size_t)(stpcpy(note + strlen(note), "\n") - notes->bytes);
}

static phrase locate_row(const note_writer *writer, size_t row) {
    phrase location;
    mc_book_place(writer->book, row, location.text, sizeof location.text);
    return location;
}

static void add_remaining_count(note_writer *writer, size_t count, const char *description) {
    if (count > MAX_NOTES_PER_KIND)
        add_note(writer, "%zu more trades %s", count - MAX_NOTES_PER_KIND, description);
}

static void report_rows(note_writer *writer, const row_warnings *warnings) {
    size_t matured_count = 0, fraction_count = 0;
    unsigned currencies = 0, date_orders = 0;
    for (size_t row = 0; row < gpumc_book_size(writer->book); row++) {
        const row_warnings found = warnings[row];
        if (found.flags & WARNING_MATURED && matured_count++ < MAX_NOTES_PER_KIND)
            add_note(writer, "%s: the trade has matured or expired, so it is worth 0",
                     locate_row(writer, row).text);
        if (found.flags & WARNING_LARGE_FRACTION && fraction_count++ < MAX_NOTES_PER_KIND)
            add_note(writer,
                     "%s, column %s: the value is unusually large for a fraction, where 1 is 100%%; a "
                     "percentage needs its %% sign",
                     locate_row(writer, row).text, mc_columns[found.column].name);
        if (found.inferred_date_order & ~date_orders)
            add_note(writer,
                     "%s: ambiguous dates are read in the order %s, inferred from the market's date and "
                     "the schedules; --date-order overrides it",
                     locate_row(writer, row).text,
                     mc_date_order_names[__builtin_ctz(found.inferred_date_order)]);
        date_orders |= found.inferred_date_order;
        currencies |= found.currencies;
    }
    add_remaining_count(writer, matured_count, "have matured");
    add_remaining_count(writer, fraction_count, "have an unusually large fraction");
    if (__builtin_popcount(currencies) > 1)
        add_note(writer, "the book has amounts in %d currencies, and none is converted",
                 __builtin_popcount(currencies));
}

static const char *get_id(const gpumc_book *book, size_t row) {
    book_cell cell;
    return mc_book_find_cell(book, row, COLUMN_ID, &cell) && !cell.holds_numbers ? cell.text.start : "";
}

static size_t hash_id(const char *id) {
    uint64_t hash = 0;
    for (; *id; id++)
        hash = (hash + (unsigned char)*id) * 0x9E3779B97F4A7C15U;
    return (size_t)(hash >> 32);
}

static void report_duplicate_ids(note_writer *writer) {
    const size_t row_count = gpumc_book_size(writer->book), slot_count = 2 * row_count + 1;
    uint32_t *slots = calloc(slot_count, sizeof *slots); /* open addressing; each holds a row index plus 1 */
    if (!slots) {
        writer->status = mc_out_of_memory();
        return;
    }
    size_t duplicate_count = 0;
    for (size_t row = 0; row < row_count; row++) {
        const char *id = get_id(writer->book, row);
        if (!*id)
            continue;
        size_t slot = hash_id(id) % slot_count;
        while (slots[slot] && strcmp(get_id(writer->book, slots[slot] - 1), id) != 0)
            slot = (slot + 1) % slot_count;
        if (!slots[slot])
            slots[slot] = (uint32_t)row + 1;
        else if (duplicate_count++ < MAX_NOTES_PER_KIND)
            add_note(writer, "%s: duplicate id, also used by %s; both count in the total",
                     locate_row(writer, row).text, locate_row(writer, slots[slot] - 1).text);
    }
    free(slots);
    add_remaining_count(writer, duplicate_count, "have a duplicate id");
}

static void report_missing_columns(note_writer *writer, const char *keep) {
    for (span rest = span_of(keep), name; mc_next_field(&rest, ',', &name);)
        if (name.length && mc_book_find_column(writer->book, name) < 0)
            add_note(writer, "--keep: the book has no column '%s'", mc_excerpt(name).text);
}

gpumc_status mc_format_warnings(const gpumc_book *book, const gpumc_options *options,
                                const row_warnings *warnings, buffer *notes) {
    note_writer writer = {book, notes, GPUMC_OK};
    report_rows(&writer, warnings);
    report_duplicate_ids(&writer);
    if (options->keep && gpumc_book_size(book))
        report_missing_columns(&writer, options->keep);
    return writer.status;
}
