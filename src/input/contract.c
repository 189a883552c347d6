#include "input/terms.h"
#include "user/payoff.h"

gpumc_status mc_contract_from_row(const gpumc_book *book, size_t row, const gpumc_options *options,
                                  arena *pool, contract *checked) {
    return mc_read_contract(book, row, options, pool, checked, &(row_warnings){0});
}

gpumc_status mc_read_contract(const gpumc_book *book, size_t row, const gpumc_options *options, arena *pool,
                              contract *checked, row_warnings *warnings) {
    *warnings = (row_warnings){0};
    row_reader reader;
    TRY(mc_row_open(&reader, book, row, options, pool));
    *checked = (contract){.side = 1, .upper = INFINITY};
    reader.trade = checked;
    (void)row_use(&reader, COLUMN_ID);
    checked->quantity = mc_row_number(&reader, COLUMN_QUANTITY, 1);
    const payoff_entry *payoff = mc_read_payoff(&reader, checked);
    if (!payoff)
        return reader.status;
    checked->payoff = payoff->kind;

    bool from_market = options->market && row_use(&reader, COLUMN_UNDERLYING);
    bool assets_known = (from_market ? mc_read_underlyings : mc_read_assets)(&reader, payoff, checked);
    if (!assets_known)
        checked->asset_count = 0;
    mc_read_schedule(&reader, payoff, checked);
    mc_read_payoff_terms(&reader, payoff, checked);
    if (options->user_payoff)
        mc_refuse_unused_parameters(&reader, checked);

    if (assets_known && reader.filled & ~reader.used) {
        char trade[256];
        (void)snprintf(trade, sizeof trade, "this %s trade on %s under %s%s",
                       checked->user_payoff ? checked->user_payoff->name : payoff->name,
                       checked->asset_count == 1 ? "one asset" : "several assets",
                       mc_models[checked->model].name,
                       from_market ? ", with data from the market file," : "");
        mc_row_refuse_unused(&reader, trade);
    }
    if (checked->expired)
        reader.warnings.flags |= WARNING_MATURED;
    if (reader.status == GPUMC_OK)
        *warnings = reader.warnings;
    return reader.status;
}
