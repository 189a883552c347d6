#include "market/read_underlying.h"

#include "market/curves.h"
#include <math.h>

/* What a unit of the price is expected to grow to, cash dividends aside. */
static double growth(const struct market *market, const asset *data, double time) {
    return exp(-mc_log_discount(&market->log_discounts, market->rate, time) - data->dividend * time);
}

double mc_market_forward(const struct market *market, const asset *data, double time,
                         double *dividends_to_come) {
    const series *cash = &data->cash_dividends;
    double paid = 0, to_come = 0;
    for (size_t i = 0; i < cash->count; i++)
        *(cash->times[i] <= time ? &paid : &to_come) +=
            cash->values[i] / growth(market, data, cash->times[i]);
    *dividends_to_come = to_come * growth(market, data, time);
    return (data->spot - paid) * growth(market, data, time);
}

static gpumc_status read_field(const json_node *object, column_id column, double *value) {
    json_node member = mc_node_member(object, mc_columns[column].name);
    return mc_node_number(&member, &mc_columns[column], value);
}

static gpumc_status read_cash_dividends(const json_node *node, struct market *market, asset *data) {
    static const column_rule amount = {"amount", AS_LEVEL};
    dated_values read;
    TRY(mc_read_dated_amounts(node, "amounts", "amount", &amount, market, &read));
    data->cash_dividends = mc_values_to_come(read);
    double value;
    (void)mc_market_forward(market, data, 0, &value);
    if (!(value < data->spot))
        return NODE_FAULT(node, "the dividends are worth %.6g today, which leaves nothing of the spot, %.6g",
                          value, data->spot);
    return GPUMC_OK;
}

static gpumc_status read_vols(const json_node *node, struct market *market, asset *data) {
    const column_rule *rule = &mc_columns[COLUMN_VOL];
    if (!json_is_object(node->value) && !json_is_array(node->value))
        return mc_node_number(node, rule, &data->vol);
    dated_values read;
    TRY(mc_read_dated_values(node, "vols", "vol", rule, market, &read));
    data->implied_vols = mc_values_to_come(read);
    if (!data->implied_vols.count)
        return NODE_FAULT(node, "there must be an expiry after today");
    for (size_t i = read.count - data->implied_vols.count + 1; i < read.count; i++) {
        double before = read.values[i - 1] * read.values[i - 1] * read.times[i - 1];
        double variance = read.values[i] * read.values[i] * read.times[i];
        if (variance < before * (1 - 1e-14))
            return NODE_FAULT(
                node, "total variance falls from %.6g on %s to %.6g on %s, which no model can give", before,
                mc_written_date(node, i - 1).text, variance, mc_written_date(node, i).text);
    }
    return GPUMC_OK;
}

static gpumc_status read_heston(const json_node *node, asset *data) {
    static const char *const keys[] = {"v0", "kappa", "theta", "xi", "rho"};
    TRY(mc_node_object(node, NAMES_OF(keys)));
    TRY(read_field(node, COLUMN_V0, &data->v0));
    TRY(read_field(node, COLUMN_KAPPA, &data->kappa));
    TRY(read_field(node, COLUMN_THETA, &data->theta));
    TRY(read_field(node, COLUMN_XI, &data->xi));
    return read_field(node, COLUMN_RHO, &data->rho);
}

/* Each parameter stands in "jumps" under either of its names, or beside it under its column's name. */
static gpumc_status read_jumps(const json_node *node, underlying *read) {
    static const char *const keys[] = {"rate", "mean", "vol", "jump_rate", "jump_mean", "jump_vol"};
    static const column_id columns[] = {COLUMN_JUMP_RATE, COLUMN_JUMP_MEAN, COLUMN_JUMP_VOL};
    double *const fields[] = {&read->data.jump_rate, &read->data.jump_mean, &read->data.jump_vol};
    json_node jumps = mc_node_member(node, "jumps"), given[COUNT_OF(columns)];
    if (jumps.value)
        TRY(mc_node_object(&jumps, NAMES_OF(keys)));
    read->has_jumps = jumps.value != nullptr;
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        given[i] = mc_node_member(&jumps, keys[i]);
        TRY(mc_node_either(&given[i], mc_node_member(&jumps, mc_columns[columns[i]].name)));
        TRY(mc_node_either(&given[i], mc_node_member(node, mc_columns[columns[i]].name)));
        read->has_jumps |= given[i].value != nullptr;
    }
    for (size_t i = 0; i < COUNT_OF(columns) && read->has_jumps; i++)
        TRY(mc_node_number(&given[i], &mc_columns[columns[i]], fields[i]));
    return GPUMC_OK;
}

gpumc_status mc_read_underlying(const json_node *node, struct market *market, underlying *read) {
    static const char *const keys[] = {"spot",  "dividend",  "cash_dividends", "vol",
                                       "vols",  "spot_vol",  "vol_surface",    "heston",
                                       "jumps", "jump_rate", "jump_mean",      "jump_vol"};
    asset *data = &read->data;
    TRY(mc_node_object(node, NAMES_OF(keys)));
    TRY(read_field(node, COLUMN_SPOT, &data->spot));
    if (mc_node_member(node, "dividend").value)
        TRY(read_field(node, COLUMN_DIVIDEND, &data->dividend));
    json_node cash = mc_node_member(node, "cash_dividends"), vol = mc_node_member(node, "vol");
    json_node heston = mc_node_member(node, "heston"), surface = mc_node_member(node, "vol_surface");
    TRY(read_cash_dividends(&cash, market, data));
    TRY(mc_node_either(&vol, mc_node_member(node, "vols")));
    data->vol_is_implied = vol.value != nullptr;
    TRY(mc_node_either(&vol, mc_node_member(node, "spot_vol")));
    if (!vol.value && !heston.value && !surface.value)
        return NODE_FAULT(node, "it needs \"vol\", \"vols\", \"spot_vol\", \"vol_surface\" or \"heston\"");
    read->has_vol = vol.value != nullptr;
    read->has_heston = heston.value != nullptr;
    if (vol.value)
        TRY(read_vols(&vol, market, data));
    if (heston.value)
        TRY(read_heston(&heston, data));
    TRY(read_jumps(node, read));
    return surface.value ? mc_read_vol_surface(&surface, market, read) : GPUMC_OK;
}
