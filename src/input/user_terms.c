/* The columns that the parameters of users' payoffs become. */
#include "input/numbers.h"
#include "input/terms.h"
#include "user/payoff.h"

static int known_column(span name) {
    return mc_find_name(name, NAMES_OF(mc_columns));
}

/* Those that are terms of a built-in payoff and hold one value. */
bool mc_may_be_parameter(span name) {
    for (const gpumc_name *option = gpumc_option_names(); option->name; option++)
        if (mc_same_name(name, option->name))
            return false;
    const int column = known_column(name);
    return column < 0 || column == COLUMN_TYPE || column == COLUMN_STRIKE ||
           (column >= COLUMN_BARRIER && column <= COLUMN_GLOBAL_CAP && column != COLUMN_BARRIER_TYPE &&
            column != COLUMN_INITIAL);
}

static bool is_parameter_of(const struct user_payoff *payoff, const char *name) {
    return payoff && mc_declared_index(&payoff->parameters, span_of(name)) >= 0;
}

bool mc_is_user_column(const gpumc_options *options, const char *name) {
    for (const struct user_payoff *payoff = options->user_payoff; payoff; payoff = payoff->next)
        if (is_parameter_of(payoff, name))
            return true;
    return false;
}

static double read_number(row_reader *row, const declared_name *parameter) {
    static const column_rule any_number = {"", CELL_FRACTION_OR_AMOUNT, -NO_CAP, NO_CAP};
    book_cell cell;
    double value = parameter->fallback;
    phrase why = {"missing; this trade needs it"};
    bool good = !isnan(value);
    if (mc_book_cell(row->book, row->index, parameter->name, &cell)) {
        const int answer = cell.holds_numbers ? -1 : mc_parse_switch(cell.text);
        if (answer >= 0)
            return answer;
        if (!cell.holds_numbers) {
            good = mc_read_by_rule(&any_number, cell.text, mc_row_get_cell_marks(row, &cell), &value, &why);
        } else if (cell.text.length == sizeof value) {
            memcpy(&value, cell.text.start, sizeof value);
            good = mc_check_by_rule(&any_number, value, &why);
        } else {
            good = false;
            why = (phrase){"it takes one number"};
        }
    }
    if (!good)
        mc_row_fault_in(row, parameter->name, why.text);
    return value;
}

/* A column that a built-in payoff has too does not bring its range along. */
static double read_parameter(row_reader *row, const declared_name *parameter) {
    const int known = known_column(span_of(parameter->name));
    const bool filled = known >= 0 && row_use(row, (column_id)known);
    return filled && known == COLUMN_TYPE ? mc_read_side(row) : read_number(row, parameter);
}

void mc_read_user_terms(row_reader *row, contract *trade) {
    const struct user_payoff *payoff = trade->user_payoff;
    if (row->options->sampler == SAMPLER_VENDOR)
        mc_row_fault(row, COLUMN_PAYOFF, "a payoff file cannot use --sampler vendor; use sobol or pseudo");
    if (trade->asset_count > 0 && trade->asset_count < payoff->fewest_assets)
        mc_row_fault(row, COLUMN_PAYOFF, "%s reads the prices of %d assets, and this trade has %d",
                     payoff->name, payoff->fewest_assets, trade->asset_count);
    if (payoff->uses_initial)
        mc_read_initial(row, trade);
    for (int i = 0; i < payoff->parameters.count; i++)
        trade->parameters[i] = read_parameter(row, &payoff->parameters.names[i]);
}

void mc_refuse_unused_parameters(row_reader *row, const contract *trade) {
    book_cell cell;
    for (span packed = mc_book_cells(row->book, row->index); mc_next_cell(&packed, &cell);) {
        const char *name = cell.column < COLUMN_COUNT ? nullptr : mc_book_own_name(row->book, cell.column);
        if (name && !is_parameter_of(trade->user_payoff, name) && !mc_name_listed(row->options->keep, name))
            mc_row_fault_in(row, name,
                            "it is a parameter of another payoff than this trade's; empty the cell");
    }
}
