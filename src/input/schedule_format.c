#include "input/schedule_format.h"

#include "input/dates.h"
#include "input/numbers.h"
#include "market/market.h"

/* A reading that puts a maturity further in the past has confused the day with a two-digit year. */
enum { MAX_DAYS_SINCE_MATURITY = 5 * 365, YEAR_LAST = DATE_DMY | DATE_MDY };

typedef struct {
    int today;
    unsigned trusted_marks;
    /* The date orders in which dates are valid, schedules are plausible, and trades have not matured. */
    unsigned valid_orders, consistent_orders, live_orders;
    bool has_decimal_count, has_single_time;
} evidence;

static bool find_text(const gpumc_book *book, size_t row, column_id column, span *text) {
    book_cell cell;
    if (!mc_book_find_cell(book, row, column, &cell) || cell.holds_numbers)
        return false;
    *text = cell.text;
    return true;
}

static date_readings scan_date(evidence *found, span text) {
    const date_readings date = mc_list_date_readings(text, false);
    mc_narrow_date_orders(&found->valid_orders, date.orders);
    return date;
}

static void scan_count(evidence *found, span text, double maturity) {
    double value;
    if (mc_parse_number(text, found->trusted_marks, &value) || value >= 1000)
        return;
    found->has_single_time |= value != floor(value);
    found->has_decimal_count |= value > maturity && (span_has(text, '.') || span_has(text, ','));
}

static void scan_row(evidence *found, const gpumc_book *book, size_t row) {
    span text, item;
    if (!find_text(book, row, COLUMN_MATURITY, &text))
        return;
    const date_readings maturity = scan_date(found, text);
    mc_narrow_date_orders(
        &found->consistent_orders,
        mc_compare_dates(mc_fixed_date(found->today - MAX_DAYS_SINCE_MATURITY), maturity, 0));
    mc_narrow_date_orders(&found->live_orders,
                          mc_compare_dates(mc_fixed_date(found->today), maturity, 0) & YEAR_LAST);
    double years = LONGEST_MATURITY;
    if (maturity.orders) /* another reading of the date is less than a year later */
        years = years_between(found->today, maturity.days[__builtin_ctz(maturity.orders)]) + 1;
    else if (mc_parse_number(text, found->trusted_marks, &years))
        years = LONGEST_MATURITY;

    if (!find_text(book, row, COLUMN_FIXINGS, &text))
        return;
    scan_count(found, text, years);
    date_readings previous = {0};
    while (mc_next_item(&text, &item)) {
        const date_readings fixing = scan_date(found, item);
        mc_narrow_date_orders(&found->consistent_orders, mc_compare_dates(previous, fixing, 1));
        previous = fixing;
    }
    mc_narrow_date_orders(&found->consistent_orders, mc_compare_dates(previous, maturity, 0));
}

/* Evidence that conflicts narrows nothing, so the dates stay ambiguous. */
static schedule_format resolve_format(const evidence *found, unsigned market_orders) {
    const unsigned valid = found->valid_orders ? found->valid_orders : DATE_ANY;
    unsigned plausible = found->valid_orders & found->consistent_orders;
    const bool needs_day_position = (plausible & YEAR_LAST) == YEAR_LAST;
    mc_narrow_date_orders(&plausible, plausible & market_orders);
    if (needs_day_position)
        plausible = plausible & found->live_orders ? plausible & (found->live_orders | DATE_YMD) : 0;
    return (schedule_format){(uint8_t)valid, (uint8_t)(plausible ? plausible : valid),
                             found->has_decimal_count && !found->has_single_time};
}

schedule_format mc_infer_schedule_format(const row_reader *row) {
    const struct market *market = row->options->market;
    union {
        struct {
            int today;
            uint8_t market_orders; /* never 0, so a zeroed entry is empty */
            schedule_format format;
        };
        uint64_t bits;
    } entry;
    static_assert(sizeof entry == sizeof(uint64_t));
    const int today = market ? market->today : 0;
    const uint8_t market_orders = (uint8_t)(market ? market->date_orders : DATE_ANY);
    /* The cache is the only mutable part of a const book. */
    _Atomic uint64_t *slot = &((book_file *)row->file)->format_cache[(unsigned)today % FORMAT_CACHE_SIZE];
    entry.bits = *slot;
    if (entry.today == today && entry.market_orders == market_orders)
        return entry.format;

    evidence found = {today, mc_row_trusted_marks(row), DATE_ANY, DATE_ANY, YEAR_LAST, false, false};
    for (size_t i = 0; i < gpumc_book_size(row->book); i++)
        if (mc_book_get_file(row->book, i) == row->file)
            scan_row(&found, row->book, i);
    entry.today = today;
    entry.market_orders = market_orders;
    entry.format = resolve_format(&found, market_orders);
    *slot = entry.bits;
    return entry.format;
}
