#include "input/columns.h"

#include "input/currency.h"
#include "input/numbers.h"
#include <math.h>

#define COLUMN_RULE(id, name, argument, rule, help) {name, rule},
#define COLUMN_NAME(id, name, argument, rule, help) {name, argument, help},

const column_rule mc_columns[COLUMN_COUNT] = {EACH_COLUMN (COLUMN_RULE)};

const gpumc_name *gpumc_column_names(void) {
    static const gpumc_name names[COLUMN_COUNT + 1] = {EACH_COLUMN (COLUMN_NAME)};
    return names;
}

bool mc_check_by_rule(const column_rule *rule, double value, phrase *why) {
    if (value >= rule->low && value <= rule->high)
        return true;
    bool suits_percent = rule->kind == CELL_FRACTION && value / 100 >= rule->low && value / 100 <= rule->high;
    if (isnan(value))
        (void)snprintf(why->text, sizeof why->text, "NaN is not a number");
    else
        (void)snprintf(why->text, sizeof why->text, "%.15g is %s; it must be from %g to %g%s", value,
                       value < 0 && rule->low >= 0 ? "negative" : "out of range", rule->low, rule->high,
                       suits_percent ? " (a percentage needs its % sign)" : "");
    return false;
}

bool mc_read_by_rule(const column_rule *rule, span text, unsigned trusted_marks, double *value, phrase *why) {
    const bool takes_both = rule->kind == CELL_FRACTION_OR_AMOUNT;
    char stripped[128];
    span number = text;
    if ((takes_both || rule->kind == CELL_AMOUNT) && text.length < sizeof stripped &&
        mc_may_contain_currency(text))
        number = mc_strip_currency(text, stripped, &(unsigned){0});
    const char *fault = mc_parse_number(number, trusted_marks, value);
    if (!fault && !takes_both && rule->kind != CELL_FRACTION && span_has(text, '%'))
        fault = "is a percentage, but an absolute number is needed";
    if (!fault)
        return mc_check_by_rule(rule, *value, why);
    (void)snprintf(why->text, sizeof why->text, "'%.64s' %s", mc_excerpt(text).text, fault);
    return false;
}
