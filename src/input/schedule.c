/* A trade's maturity, its fixings to come, and those that are past. */
#include "input/dates.h"
#include "input/numbers.h"
#include "input/schedule_format.h"
#include "input/terms.h"
#include "market/market.h"

/* A last fixing this close to the maturity, in years, is the maturity typed to other digits. */
static const double same_time = 1e-9;

/* A single serial number further in the past is more likely a count or a number of days. */
static constexpr double MAX_YEARS_SINCE_SERIAL_MATURITY = 10;

/* The fixings as the row gives them. */
typedef struct {
    size_t count;
    double *times;
    bool dated, counted;
} fixing_list;

/* As mc_parse_date, in the order that the options or the row's file give. */
static const char *parse_day(row_reader *row, span text, int *day) {
    const unsigned given_order = row->options->date_order;
    const date_readings date = mc_list_date_readings(text, given_order);
    if (mc_select_day(date, given_order ? given_order : DATE_ANY, day))
        return nullptr;
    double serial;
    if (!date.orders && !mc_parse_number(text, mc_row_trusted_marks(row), &serial) &&
        mc_convert_serial_date(serial, day))
        return nullptr;
    if (date.orders && given_order)
        return "is not a date in the order that --date-order gives";
    if (date.orders) {
        const schedule_format format = mc_infer_schedule_format(row);
        if (mc_select_day(date, format.valid_orders, day))
            return nullptr;
        if (mc_select_day(date, format.plausible_orders, day)) {
            row->warnings.inferred_date_order = (uint8_t)(format.plausible_orders & date.orders);
            return nullptr;
        }
    }
    return mc_parse_date(text, day);
}

static bool read_date(row_reader *row, column_id column, span text, double *time) {
    const struct market *market = row->options->market;
    int day = 0;
    const char *fault =
        market ? parse_day(row, text, &day) : "is a date, which needs --market to say what day today is";
    *time = fault ? 0 : years_between(market->today, day);
    if (fabs(*time) > LONGEST_MATURITY)
        fault = "is further from today than the limit of 100 years";
    if (fault)
        mc_row_fault(row, column, "'%s' %s", mc_excerpt(text).text, fault);
    return !fault;
}

static bool holds_one_date(row_reader *row, column_id column) {
    return row_use(row, column) && !row->cells[column].holds_numbers &&
           mc_looks_like_date(row->cells[column].text);
}

/* False unless there is a market, and `serial` is a date from `min_time` to the longest maturity. */
static bool convert_serial(const row_reader *row, double serial, double min_time, double *time) {
    int day;
    if (!row->options->market || !mc_convert_serial_date(serial, &day))
        return false;
    const double years = years_between(row->options->market->today, day);
    if (years < min_time || years > LONGEST_MATURITY)
        return false;
    *time = years;
    return true;
}

/* Negative if its date has passed; NaN after a fault. */
static double read_maturity(row_reader *row) {
    double number;
    if (row_use(row, COLUMN_MATURITY) && mc_row_peek_number(row, COLUMN_MATURITY, &number) &&
        mc_convert_serial_date(floor(number), &(int){0})) {
        if (convert_serial(row, number, -MAX_YEARS_SINCE_SERIAL_MATURITY, &number))
            return number;
        mc_row_fault(row, COLUMN_MATURITY,
                     "%.15g is past the limit of 100 years; a spreadsheet's serial date %s", number,
                     row->options->market
                         ? "must be a whole number, from 10 years before the market's date to 100 after"
                         : "needs --market");
        return NAN;
    }
    if (!holds_one_date(row, COLUMN_MATURITY))
        return mc_row_number(row, COLUMN_MATURITY, REQUIRED);
    double time;
    return read_date(row, COLUMN_MATURITY, row->cells[COLUMN_MATURITY].text, &time) ? time : (double)NAN;
}

static bool make_room(row_reader *row, double count, fixing_list *list) {
    if (count > MAX_FIXINGS) {
        mc_row_fault(row, COLUMN_FIXINGS, "%.0f fixings are more than the limit of %d", count, MAX_FIXINGS);
        return false;
    }
    list->count = (size_t)count;
    list->times = mc_row_take(row, list->count, sizeof(double));
    return list->times != nullptr;
}

/* Converts a list that is all serial dates. A single past one needs a past fixing to tell it from a count. */
static void convert_serial_list(const row_reader *row, fixing_list *list) {
    const double min_time = list->count > 1 || row_has(row, COLUMN_PAST_FIXINGS) ? -LONGEST_MATURITY : 0;
    list->dated = list->count > 0;
    for (size_t i = 0; list->dated && i < list->count; i++)
        list->dated = convert_serial(row, list->times[i], min_time, &(double){0});
    for (size_t i = 0; list->dated && i < list->count; i++)
        (void)convert_serial(row, list->times[i], min_time, &list->times[i]);
}

static bool read_times(row_reader *row, fixing_list *list) {
    const book_cell *cell = &row->cells[COLUMN_FIXINGS];
    if (holds_one_date(row, COLUMN_FIXINGS)) {
        list->dated = true;
        return make_room(row, 1, list) && read_date(row, COLUMN_FIXINGS, cell->text, list->times);
    }
    if (!make_room(row, (double)mc_row_length(row, COLUMN_FIXINGS), list))
        return false;
    span rest = cell->text, item;
    while (!cell->holds_numbers && !list->dated && mc_next_item(&rest, &item))
        list->dated = mc_looks_like_date(item);
    if (!list->dated) {
        if (!mc_row_list(row, COLUMN_FIXINGS, list->count, true, list->times))
            return false;
        convert_serial_list(row, list);
        return true;
    }
    rest = cell->text;
    for (size_t i = 0; mc_next_item(&rest, &item); i++)
        if (!read_date(row, COLUMN_FIXINGS, item, &list->times[i]))
            return false;
    return true;
}

static bool check_order(row_reader *row, fixing_list *list, double maturity) {
    for (size_t i = 0; i < list->count; i++) {
        double *time = &list->times[i];
        if (i + 1 == list->count && fabs(*time - maturity) < same_time)
            *time = maturity;
        const char *fault = nullptr;
        if (i && *time <= time[-1])
            fault = *time == time[-1] ? "repeats the one before"
                                      : "is earlier than the one before; they must rise";
        else if (*time > maturity)
            fault = "is after the maturity";
        if (fault) {
            mc_row_fault(row, COLUMN_FIXINGS, "fixing %zu %s", i + 1, fault);
            return false;
        }
    }
    return true;
}

/* "2.0" may be a count that was stored as a float, or a time. */
static bool check_count(row_reader *row, double count, double maturity) {
    const book_cell *cell = &row->cells[COLUMN_FIXINGS];
    const bool has_decimals =
        !cell->holds_numbers && (span_has(cell->text, '.') || span_has(cell->text, ','));
    const bool may_be_time = count <= maturity + same_time && !(count == 1 && maturity == 1);
    if (!has_decimals || !may_be_time || mc_infer_schedule_format(row).has_decimal_counts)
        return true;
    mc_row_fault(
        row, COLUMN_FIXINGS,
        "'%s' is ambiguous: write %.0f for a count of fixings, or [%.0f] for one fixing at that time",
        mc_excerpt(cell->text).text, count, count);
    return false;
}

static bool read_fixings(row_reader *row, double maturity, fixing_list *list) {
    if (!read_times(row, list))
        return false;
    const book_cell *cell = &row->cells[COLUMN_FIXINGS];
    const bool is_bracketed = !cell->holds_numbers && span_has(cell->text, '[');
    list->counted = list->count == 1 && !list->dated && !is_bracketed && list->times[0] >= 0 &&
                    list->times[0] == floor(list->times[0]);
    if (!list->counted)
        return check_order(row, list, maturity);
    if (!check_count(row, list->times[0], maturity) || !make_room(row, list->times[0], list))
        return false;
    for (size_t i = 1; i <= list->count; i++)
        list->times[i - 1] = i == list->count ? maturity : maturity * (double)i / (double)list->count;
    return true;
}

/* Reads the given past fixings, and makes room for `extra` more. */
static bool read_past_values(row_reader *row, size_t extra, contract *trade) {
    size_t assets = (size_t)trade->asset_count, values = mc_row_length(row, COLUMN_PAST_FIXINGS);
    if (values % assets != 0) {
        mc_row_fault(row, COLUMN_PAST_FIXINGS,
                     "%zu values for %zu assets; give each asset's, fixing by fixing", values, assets);
        return false;
    }
    if (values / assets > MAX_FIXINGS) {
        mc_row_fault(row, COLUMN_PAST_FIXINGS, "%zu fixings are more than the limit of %d", values / assets,
                     MAX_FIXINGS);
        return false;
    }
    if (!values && !extra)
        return true;
    trade->past_fixings = mc_row_take(row, values + extra * assets, sizeof(double));
    if (!trade->past_fixings ||
        (values && !mc_row_list(row, COLUMN_PAST_FIXINGS, values, true, trade->past_fixings)))
        return false;
    trade->past_count = values / assets;
    return true;
}

static void fix_at_spot(contract *trade, size_t times) {
    for (; times; times--, trade->past_count++)
        for (int i = 0; i < trade->asset_count; i++)
            trade->past_fixings[trade->past_count * (size_t)trade->asset_count + (size_t)i] =
                trade->assets[i].spot;
    trade->fixes_today = true;
}

/* `past` of the listed fixings are today or earlier. */
static void read_past(row_reader *row, const payoff_entry *payoff, const fixing_list *list, size_t past,
                      contract *trade) {
    if (list->counted || (!list->dated && !past)) {
        /* Counted fixings are past only when the maturity is now. */
        if (read_past_values(row, past, trade) && past)
            fix_at_spot(trade, past);
        return;
    }
    size_t today = past && list->times[past - 1] == 0;
    if (!read_past_values(row, today, trade))
        return;
    trade->past_times = list->times;
    column_id summary = payoff->kind == PAYOFF_LOOKBACK ? COLUMN_EXTREME : COLUMN_TOUCHED;
    if (!trade->past_count && payoff->traits & WATCHES_PATH && row_has(row, summary)) {
        trade->past_times += past - today;
        past = today;
    }
    if (today && trade->past_count + 1 == past)
        fix_at_spot(trade, 1);
    if (trade->past_count != past)
        mc_row_fault(row, COLUMN_PAST_FIXINGS,
                     "it has values for %zu fixing%s, but fixings lists %zu before today%s",
                     trade->past_count, trade->past_count == 1 ? "" : "s", past - today,
                     today ? " and one today, whose value is optional" : "");
}

void mc_read_schedule(row_reader *row, const payoff_entry *payoff, contract *trade) {
    double maturity = read_maturity(row);
    trade->expired = maturity < 0;
    trade->maturity = trade->expired ? 0 : maturity;
    if (!(payoff->traits & (NEEDS_FIXINGS | WATCHES_PATH)))
        return;
    bool has_values = !(payoff->traits & EXERCISES_ON_FIXINGS) && row_use(row, COLUMN_PAST_FIXINGS);
    fixing_list list = {0};
    if (row_use(row, COLUMN_FIXINGS)) {
        if (!read_fixings(row, maturity, &list))
            return;
        if (!list.count && !has_values) {
            mc_row_fault(row, COLUMN_FIXINGS, "there must be at least one fixing");
            return;
        }
    } else if (payoff->traits & WATCHES_PATH) {
        trade->continuous = true;
    } else if (!has_values) {
        (void)mc_row_require(row, COLUMN_FIXINGS);
    }
    if (trade->expired || !trade->asset_count)
        return;

    size_t past = 0;
    while (past < list.count && list.times[past] <= 0)
        past++;
    trade->fixing_count = list.count - past;
    trade->fixings = trade->fixing_count ? list.times + past : nullptr;
    if (payoff->traits & EXERCISES_ON_FIXINGS) {
        trade->fixes_today = past && list.times[past - 1] == 0;
        trade->expired = !trade->fixing_count && !trade->fixes_today;
    } else {
        read_past(row, payoff, &list, past, trade);
    }
}
