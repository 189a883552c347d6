/* The catalogue of payoffs, and the columns that each one reads. */
#include "input/terms.h"
#include "user/payoff.h"

/* Past fixings that the row gave, as opposed to today's spot standing in for one. */
static size_t given_past_count(row_reader *row, const contract *trade) {
    size_t given =
        trade->past_count ? mc_row_length(row, COLUMN_PAST_FIXINGS) / (size_t)trade->asset_count : 0;
    return given < trade->past_count ? given : trade->past_count;
}

static void check_below(row_reader *row, column_id low_column, double low, column_id high_column, double high,
                        bool may_be_equal) {
    if (low > high || (low == high && !may_be_equal))
        mc_row_fault(row, low_column, "%.15g is not below %s, which is %.15g", low,
                     mc_columns[high_column].name, high);
}

static void read_levels(row_reader *row, double no_lower, double no_upper, contract *trade) {
    trade->lower = mc_row_number(row, COLUMN_LOWER, no_lower);
    trade->upper = mc_row_number(row, COLUMN_UPPER, no_upper);
    check_below(row, COLUMN_LOWER, trade->lower, COLUMN_UPPER, trade->upper, false);
}

static void read_digital(row_reader *row, contract *trade) {
    trade->cash = mc_row_number(row, COLUMN_CASH, 1);
}

static void read_range(row_reader *row, contract *trade) {
    read_digital(row, trade);
    read_levels(row, 0, INFINITY, trade);
    if (!row_has(row, COLUMN_LOWER) && !row_has(row, COLUMN_UPPER))
        mc_row_fault(row, COLUMN_LOWER, "missing; a range needs lower, upper or both");
}

typedef struct {
    const char *name;
    enum { DOWN, UP, BOTH_WAYS } direction;
    bool knock_in;
} barrier_type;

static void read_barrier_of(row_reader *row, const barrier_type *types, size_t type_count, contract *trade) {
    trade->rebate = mc_row_number(row, COLUMN_REBATE, 0);
    trade->touched = mc_row_switch(row, COLUMN_TOUCHED, false);
    int index = mc_row_choice(row, COLUMN_BARRIER_TYPE, (name_table){types, type_count, sizeof *types});
    if (index < 0) { /* any of these may be the right one */
        (void)row_use(row, COLUMN_BARRIER);
        (void)row_use(row, COLUMN_LOWER);
        (void)row_use(row, COLUMN_UPPER);
        return;
    }
    trade->knock_in = types[index].knock_in;
    if (types[index].direction == BOTH_WAYS)
        read_levels(row, REQUIRED, REQUIRED, trade);
    else
        *(types[index].direction == UP ? &trade->upper : &trade->lower) =
            mc_row_number(row, COLUMN_BARRIER, REQUIRED);
    /* A hit at today's fixing still has its rebate to pay. */
    for (size_t i = 0, count = given_past_count(row, trade); i < count; i++)
        if (!trade->past_times || trade->past_times[i] < 0)
            trade->touched |=
                trade->past_fixings[i] <= trade->lower || trade->past_fixings[i] >= trade->upper;
}

static void read_barrier(row_reader *row, contract *trade) {
    static const barrier_type types[] = {
        {"up-in", UP, true},          {"up-out", UP, false},          {"down-in", DOWN, true},
        {"down-out", DOWN, false},    {"double-in", BOTH_WAYS, true}, {"double-out", BOTH_WAYS, false},
        {"up-and-in", UP, true},      {"up-and-out", UP, false},      {"down-and-in", DOWN, true},
        {"down-and-out", DOWN, false}};
    read_barrier_of(row, types, COUNT_OF(types), trade);
}

static void read_double_barrier(row_reader *row, contract *trade) {
    static const barrier_type types[] = {{"in", BOTH_WAYS, true},        {"out", BOTH_WAYS, false},
                                         {"knock-in", BOTH_WAYS, true},  {"knock-out", BOTH_WAYS, false},
                                         {"double-in", BOTH_WAYS, true}, {"double-out", BOTH_WAYS, false}};
    read_barrier_of(row, types, COUNT_OF(types), trade);
}

static void read_lookback(row_reader *row, contract *trade) {
    trade->extreme = mc_row_number(row, COLUMN_EXTREME, 0);
    for (size_t i = 0, count = given_past_count(row, trade); i < count; i++)
        if (trade->extreme == 0 || trade->side * (trade->extreme - trade->past_fixings[i]) > 0)
            trade->extreme = trade->past_fixings[i];
}

static void read_basket(row_reader *row, contract *trade) {
    if (mc_row_require(row, COLUMN_WEIGHTS))
        mc_read_per_asset(row, COLUMN_WEIGHTS, offsetof(asset, weight), trade);
}

static void read_spread(row_reader *row, contract *trade) {
    (void)row;
    if (trade->asset_count == 2)
        trade->assets[1].weight = -1;
}

void mc_read_initial(row_reader *row, contract *trade) {
    mc_read_per_asset(row, COLUMN_INITIAL, offsetof(asset, initial), trade);
    if (given_past_count(row, trade) && !row_has(row, COLUMN_INITIAL))
        mc_row_fault(row, COLUMN_INITIAL,
                     "missing; a trade with past fixings needs the prices that it was struck at");
}

/* What an autocall and a cliquet share. */
static void read_note(row_reader *row, contract *trade) {
    trade->cash = mc_row_number(row, COLUMN_CASH, 100);
    mc_read_initial(row, trade);
}

static void read_autocall(row_reader *row, contract *trade) {
    read_note(row, trade);
    double *parameter = trade->parameters;
    double autocall_level = mc_row_number(row, COLUMN_AUTOCALL_LEVEL, 1);
    *parameter++ = autocall_level;
    *parameter++ = mc_row_number(row, COLUMN_COUPON, REQUIRED);
    *parameter++ = mc_row_number(row, COLUMN_COUPON_LEVEL, isnan(autocall_level) ? 1 : autocall_level);
    *parameter++ = mc_row_number(row, COLUMN_KNOCK_IN_LEVEL, REQUIRED);
    *parameter++ = mc_row_number(row, COLUMN_PUT_STRIKE, 1);
    *parameter++ = mc_row_switch(row, COLUMN_MEMORY, true);
    *parameter = mc_row_switch(row, COLUMN_KNOCK_IN_EARLY, false);
}

static void read_floor_and_cap(row_reader *row, column_id floor_column, column_id cap_column, double *pair) {
    pair[0] = mc_row_number(row, floor_column, -NO_CAP);
    pair[1] = mc_row_number(row, cap_column, NO_CAP);
    check_below(row, floor_column, pair[0], cap_column, pair[1], true);
}

static void read_cliquet(row_reader *row, contract *trade) {
    read_note(row, trade);
    read_floor_and_cap(row, COLUMN_LOCAL_FLOOR, COLUMN_LOCAL_CAP, trade->parameters);
    read_floor_and_cap(row, COLUMN_GLOBAL_FLOOR, COLUMN_GLOBAL_CAP, trade->parameters + 2);
}

enum { OPTION = TAKES_TYPE | TAKES_STRIKE, SIGNED_OPTION = OPTION | TAKES_SIGNED_STRIKE };

static const payoff_entry payoffs[] = {
    {"european", PAYOFF_EUROPEAN, 1, 1, OPTION, nullptr},
    {"digital", PAYOFF_DIGITAL, 1, 1, OPTION, read_digital},
    {"asian", PAYOFF_ASIAN, 1, 1, OPTION | NEEDS_FIXINGS, nullptr},
    {"geometric-asian", PAYOFF_GEOMETRIC_ASIAN, 1, 1, OPTION | NEEDS_FIXINGS, nullptr},
    {"average-strike", PAYOFF_AVERAGE_STRIKE, 1, 1, TAKES_TYPE | NEEDS_FIXINGS, nullptr},
    {"barrier", PAYOFF_BARRIER, 1, 1, OPTION | WATCHES_PATH, read_barrier},
    {"double-barrier", PAYOFF_BARRIER, 1, 1, OPTION | WATCHES_PATH, read_double_barrier},
    {"lookback", PAYOFF_LOOKBACK, 1, 1, TAKES_TYPE | WATCHES_PATH, read_lookback},
    {"basket", PAYOFF_BASKET, 1, MAX_ASSETS, SIGNED_OPTION, read_basket},
    {"spread", PAYOFF_SPREAD, 2, 2, SIGNED_OPTION, read_spread},
    {"best-of", PAYOFF_BEST_OF, 1, MAX_ASSETS, OPTION, nullptr},
    {"worst-of", PAYOFF_WORST_OF, 1, MAX_ASSETS, OPTION, nullptr},
    {"range", PAYOFF_RANGE, 1, MAX_ASSETS, 0, read_range},
    {"bermudan", PAYOFF_BERMUDAN, 1, MAX_ASSETS, OPTION | NEEDS_FIXINGS | EXERCISES_ON_FIXINGS, nullptr},
    {"american", PAYOFF_AMERICAN, 1, MAX_ASSETS, OPTION, nullptr},
    {"autocall", PAYOFF_AUTOCALL, 1, MAX_ASSETS, NEEDS_FIXINGS, read_autocall},
    {"cliquet", PAYOFF_CLIQUET, 1, 1, NEEDS_FIXINGS, read_cliquet},
    {"average-strike-asian", PAYOFF_AVERAGE_STRIKE, 1, 1, TAKES_TYPE | NEEDS_FIXINGS, nullptr},
    {"asian-strike", PAYOFF_AVERAGE_STRIKE, 1, 1, TAKES_TYPE | NEEDS_FIXINGS, nullptr},
};

bool mc_is_built_in_payoff(span name) {
    return mc_find_name(name, NAMES_OF(payoffs)) >= 0;
}

/* A cell only picks among the files that the options have loaded. */
const payoff_entry *mc_read_payoff(row_reader *row, contract *trade) {
    static const payoff_entry from_file = {"user's",   PAYOFF_USER,   1,
                                           MAX_ASSETS, NEEDS_FIXINGS, mc_read_user_terms};
    struct user_payoff *files = row->options->user_payoff;
    const book_cell *cell = &row->cells[COLUMN_PAYOFF];
    if (files && row_use(row, COLUMN_PAYOFF) && !cell->holds_numbers && !mc_is_built_in_payoff(cell->text)) {
        trade->user_payoff = mc_user_payoff_find(files, cell->text);
        if (!trade->user_payoff)
            mc_row_fault(
                row, COLUMN_PAYOFF, "'%s' is neither built in nor a payoff file's name, such as %s%s",
                mc_excerpt(cell->text).text, files->name,
                mc_suggest_name("; the nearest built-in one is ", cell->text, NAMES_OF(payoffs)).text);
        return trade->user_payoff ? &from_file : nullptr;
    }
    span name;
    if (!mc_row_text(row, COLUMN_PAYOFF, &name))
        return nullptr;
    int index = mc_find_name(name, NAMES_OF(payoffs));
    if (index < 0)
        mc_row_fault(row, COLUMN_PAYOFF, "%s; one of your own needs --payoff-file",
                     mc_unknown_choice(name, NAMES_OF(payoffs)).text);
    return index < 0 ? nullptr : &payoffs[index];
}

double mc_read_side(row_reader *row) {
    static const char *const sides[] = {"call", "put", "c", "p"};
    return mc_row_choice(row, COLUMN_TYPE, NAMES_OF(sides)) % 2 == 1 ? -1 : 1;
}

void mc_read_payoff_terms(row_reader *row, const payoff_entry *payoff, contract *trade) {
    if (payoff->traits & TAKES_TYPE)
        trade->side = mc_read_side(row);
    if (payoff->traits & TAKES_STRIKE)
        trade->strike = mc_row_number(row, COLUMN_STRIKE, REQUIRED);
    if (trade->strike < 0 && !(payoff->traits & TAKES_SIGNED_STRIKE))
        mc_row_fault(row, COLUMN_STRIKE, "%.15g is negative, which only a basket's or a spread's may be",
                     trade->strike);
    for (int i = 0; i < trade->asset_count; i++) {
        trade->assets[i].weight = 1;
        trade->assets[i].initial = trade->assets[i].spot;
    }
    if (payoff->read_terms)
        payoff->read_terms(row, trade);
}
