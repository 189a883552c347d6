/* The model and assets of a row that names underlyings in the market file. */
#include "input/terms.h"
#include "market/market.h"
#include "market/quoted_surface.h"

static unsigned data_of(const underlying *quoted) {
    return (quoted->has_vol ? USES_VOL : 0) | (quoted->has_heston ? USES_HESTON : 0) |
           (quoted->has_jumps ? USES_JUMPS : 0) | (quoted->quotes ? USES_SURFACE : 0);
}

/* The most general model that one underlying has the data for. */
static unsigned own_model(const underlying *quoted) {
    unsigned data = data_of(quoted);
    if (data & USES_SURFACE)
        return USES_SURFACE;
    return data & USES_HESTON ? data & ~(unsigned)USES_VOL : data;
}

/* The number of names; 0 after a fault. */
static size_t find_underlyings(row_reader *row, const underlying *found[MAX_ASSETS]) {
    const struct market *market = row->options->market;
    span rest, name;
    if (!mc_row_text(row, COLUMN_UNDERLYING, &rest))
        return 0;
    found[0] = mc_market_find(market, rest); /* one name may have spaces in it */
    if (found[0])
        return 1;
    size_t count = 0;
    for (; mc_next_item(&rest, &name); count++) {
        if (count == MAX_ASSETS) {
            mc_row_fault(row, COLUMN_UNDERLYING, "more underlyings than the limit of %d", MAX_ASSETS);
            return 0;
        }
        found[count] = mc_market_find(market, name);
        if (!found[count]) {
            if (span_has(name, ',')) {
                mc_row_fault(row, COLUMN_UNDERLYING, "'%s' is not an underlying; separate a list with spaces",
                             mc_excerpt(name).text);
                return 0;
            }
            name_table names = {market->underlyings, market->underlying_count, sizeof(underlying)};
            mc_row_fault(row, COLUMN_UNDERLYING, "'%s' is not among the underlyings of %s%s",
                         mc_excerpt(name).text, market->path,
                         mc_suggest_name("; the nearest is ", name, names).text);
            return 0;
        }
        for (size_t i = 0; i < count; i++) {
            if (found[i] == found[count]) {
                mc_row_fault(row, COLUMN_UNDERLYING, "%s is named twice", found[i]->data.name);
                return 0;
            }
        }
    }
    if (!count)
        mc_row_fault(row, COLUMN_UNDERLYING, "the list is empty");
    return count;
}

static int infer_model(row_reader *row, const underlying *const *found, size_t count) {
    unsigned traits = 0;
    const char *with_surface = nullptr, *with_other = nullptr;
    for (size_t i = 0; i < count; i++) {
        unsigned own = own_model(found[i]);
        traits |= own;
        if (own == USES_SURFACE)
            with_surface = found[i]->data.name;
        else if (own != USES_VOL)
            with_other = found[i]->data.name;
    }
    if (traits & (USES_SURFACE | USES_HESTON))
        traits &= ~(unsigned)USES_VOL;
    for (size_t model = 0; model < COUNT_OF(mc_models); model++)
        if (mc_models[model].traits == traits)
            return (int)model;
    mc_row_fault(row, COLUMN_UNDERLYING,
                 "no model joins the local volatility of %s with the Heston or jump data of %s", with_surface,
                 with_other);
    return -1;
}

static const char *key_of(unsigned traits) {
    if (traits & USES_SURFACE)
        return "vol_surface";
    if (traits & USES_HESTON)
        return "heston";
    return traits & USES_VOL ? "vol" : "jumps";
}

/* The fit replaces the message, so a row that is already at fault gets no fit. */
static bool take_surface(row_reader *row, const underlying *quoted, asset *taken) {
    if (row->status != GPUMC_OK)
        return false;
    const gpumc_status status = mc_get_fitted_surface(quoted->quotes, &taken->surface);
    if (status == GPUMC_INVALID)
        mc_row_fault(row, COLUMN_UNDERLYING, "%s", gpumc_error());
    else
        row->status = status;
    return status == GPUMC_OK;
}

/* Takes the data that the model uses. A plain vol is a special case of every model. */
static bool take_data(row_reader *row, const underlying *quoted, const model_entry *model, asset *taken) {
    unsigned shared = data_of(quoted) & model->traits;
    *taken = quoted->data;
    if (!(shared & USES_JUMPS))
        taken->jump_rate = taken->jump_mean = taken->jump_vol = 0;
    if (!(shared & USES_HESTON))
        taken->v0 = taken->kappa = taken->theta = taken->xi = taken->rho = 0;
    if ((shared & USES_SURFACE) && !take_surface(row, quoted, taken))
        return false;
    if (shared & (USES_HESTON | USES_SURFACE)) {
        taken->vol = 0;
        taken->implied_vols = (series){0};
        taken->vol_is_implied = false;
        return true;
    }
    bool as_heston = model->traits & USES_HESTON;
    if (!quoted->has_vol || (as_heston && taken->implied_vols.count)) {
        mc_row_fault(row, COLUMN_MODEL, "%s needs \"%s\"%s for %s in %s", model->name, key_of(model->traits),
                     model->traits & USES_VOL ? "" : " or a flat \"vol\"", taken->name,
                     row->options->market->path);
        return false;
    }
    if (as_heston) {
        taken->v0 = taken->theta = taken->vol * taken->vol;
        taken->kappa = 1;
        taken->vol = 0;
        taken->has_constant_variance = true;
    }
    return true;
}

static void take_correlations(row_reader *row, const underlying *const *found, size_t size, contract *trade) {
    const struct market *market = row->options->market;
    for (size_t i = 0; i < size; i++) {
        for (size_t j = i + 1; j < size; j++) {
            const double *value = mc_market_correlation(market, found[i], found[j]);
            if (!value) {
                mc_row_fault(row, COLUMN_UNDERLYING, "%s gives no correlation between %s and %s",
                             market->path, found[i]->data.name, found[j]->data.name);
                return;
            }
            trade->correlation[i * size + j] = trade->correlation[j * size + i] = *value;
        }
    }
    mc_check_correlation(row, COLUMN_UNDERLYING, trade);
}

bool mc_read_underlyings(row_reader *row, const payoff_entry *payoff, contract *trade) {
    const struct market *market = row->options->market;
    const underlying *found[MAX_ASSETS];
    size_t count = find_underlyings(row, found);
    for (size_t i = 0; i < count; i++) {
        if (found[i]->error) {
            mc_row_fault(row, COLUMN_UNDERLYING, "%s", found[i]->error);
            return false;
        }
    }
    if (!count || !mc_make_assets(row, payoff, COLUMN_UNDERLYING, count, trade))
        return false;
    int model = row_use(row, COLUMN_MODEL) ? mc_row_choice(row, COLUMN_MODEL, NAMES_OF(mc_models))
                                           : infer_model(row, found, count);
    if (model < 0)
        return false;
    trade->model = (model_kind)model;
    unsigned lacking = mc_models[model].traits;
    for (size_t i = 0; i < count; i++) {
        if (!take_data(row, found[i], &mc_models[model], &trade->assets[i]))
            return false;
        lacking &= ~data_of(found[i]);
    }
    if (lacking)
        mc_row_fault(row, COLUMN_MODEL, "%s needs \"%s\", which no underlying of this trade has in %s",
                     mc_models[model].name, key_of(lacking), market->path);
    take_correlations(row, found, count, trade);
    trade->rate = market->rate;
    trade->log_discounts = market->log_discounts;
    return true;
}
