/* The model and assets of a row that gives its own market data. */
#include "input/terms.h"
#include "market/market.h"

const model_entry mc_models[] = {
    [MODEL_GBM] = {"gbm", USES_VOL},
    [MODEL_HESTON] = {"heston", USES_HESTON},
    [MODEL_MERTON] = {"merton", USES_VOL | USES_JUMPS},
    [MODEL_BATES] = {"bates", USES_HESTON | USES_JUMPS},
    [MODEL_LOCAL_VOL] = {"local-vol", USES_SURFACE},
};

static const struct {
    column_id column;
    model_traits trait;
    size_t offset;
} model_columns[] = {
    {COLUMN_VOL, USES_VOL, offsetof(asset, vol)},
    {COLUMN_V0, USES_HESTON, offsetof(asset, v0)},
    {COLUMN_KAPPA, USES_HESTON, offsetof(asset, kappa)},
    {COLUMN_THETA, USES_HESTON, offsetof(asset, theta)},
    {COLUMN_XI, USES_HESTON, offsetof(asset, xi)},
    {COLUMN_RHO, USES_HESTON, offsetof(asset, rho)},
    {COLUMN_JUMP_RATE, USES_JUMPS, offsetof(asset, jump_rate)},
    {COLUMN_JUMP_MEAN, USES_JUMPS, offsetof(asset, jump_mean)},
    {COLUMN_JUMP_VOL, USES_JUMPS, offsetof(asset, jump_vol)},
};

bool mc_make_assets(row_reader *row, const payoff_entry *payoff, column_id column, size_t count,
                    contract *trade) {
    int fewest = payoff->fewest_assets, most = payoff->most_assets;
    if (count < (size_t)fewest || count > (size_t)most) {
        mc_row_fault(row, column, "%s takes %s %d asset%s, not %zu%s", payoff->name,
                     fewest == most ? "exactly" : "from 1 to the limit of", most, most == 1 ? "" : "s", count,
                     mc_row_get_grouping_hint(row, column));
        return false;
    }
    trade->assets = mc_row_take(row, count, sizeof(asset));
    trade->correlation = mc_row_take(row, count * count, sizeof(double));
    if (!trade->assets || !trade->correlation)
        return false;
    trade->asset_count = (int)count;
    for (size_t i = 0; i < count; i++)
        trade->correlation[i * count + i] = 1;
    return true;
}

static void fill_assets(contract *trade, size_t field_offset, const double *values) {
    for (int i = 0; i < trade->asset_count; i++)
        memcpy((char *)&trade->assets[i] + field_offset, &values[i], sizeof values[i]);
}

void mc_read_per_asset(row_reader *row, column_id column, size_t field_offset, contract *trade) {
    size_t count = mc_row_length(row, column);
    double values[MAX_ASSETS];
    if (!row_has(row, column) || !trade->asset_count)
        return;
    if (count != (size_t)trade->asset_count)
        mc_row_fault(
            row, column,
            "lists of unequal length: %zu value%s for %d asset%s; give one for each, "
            "separated by spaces%s",
            count, count == 1 ? "" : "s", trade->asset_count, trade->asset_count == 1 ? "" : "s",
            mc_row_get_grouping_hint(row, count > (size_t)trade->asset_count ? column : COLUMN_SPOT));
    else if (mc_row_list(row, column, count, false, values))
        fill_assets(trade, field_offset, values);
}

static bool read_spots(row_reader *row, const payoff_entry *payoff, contract *trade) {
    if (row_has(row, COLUMN_UNDERLYING) && !row_has(row, COLUMN_SPOT)) {
        mc_row_fault(row, COLUMN_UNDERLYING, "it names market data, so it needs --market");
        return false;
    }
    const size_t vol_count = mc_row_peek_length(row, row_has(row, COLUMN_VOL) ? COLUMN_VOL : COLUMN_V0);
    if (!mc_row_expect_length(row, COLUMN_SPOT, payoff->most_assets == 1 ? 1 : vol_count))
        return false;
    size_t count = mc_row_length(row, COLUMN_SPOT);
    if (!mc_row_require(row, COLUMN_SPOT) || !mc_make_assets(row, payoff, COLUMN_SPOT, count, trade))
        return false;
    double spots[MAX_ASSETS];
    if (!mc_row_list(row, COLUMN_SPOT, count, payoff->most_assets > 1, spots))
        return count > 1 || payoff->most_assets == 1; /* else it may be a mistyped list */
    fill_assets(trade, offsetof(asset, spot), spots);
    return true;
}

bool mc_read_assets(row_reader *row, const payoff_entry *payoff, contract *trade) {
    int model =
        row_use(row, COLUMN_MODEL) ? mc_row_choice(row, COLUMN_MODEL, NAMES_OF(mc_models)) : MODEL_GBM;
    if (model == MODEL_LOCAL_VOL) {
        mc_row_fault(row, COLUMN_MODEL,
                     "local-vol needs an underlying that has a vol_surface in the --market file");
        return false;
    }
    if (!read_spots(row, payoff, trade) || model < 0)
        return false;
    trade->model = (model_kind)model;
    mc_read_per_asset(row, COLUMN_DIVIDEND, offsetof(asset, dividend), trade);
    for (size_t i = 0; i < COUNT_OF(model_columns); i++)
        if (mc_models[model].traits & model_columns[i].trait && mc_row_require(row, model_columns[i].column))
            mc_read_per_asset(row, model_columns[i].column, model_columns[i].offset, trade);
    if (trade->asset_count > 1)
        mc_read_correlation(row, trade);

    const struct market *market = row->options->market;
    if (market && !row_use(row, COLUMN_RATE)) {
        trade->rate = market->rate;
        trade->log_discounts = market->log_discounts;
    } else {
        trade->rate = mc_row_number(row, COLUMN_RATE, REQUIRED);
    }
    return true;
}
