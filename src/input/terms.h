/* The stages that turn a row into a contract. Each reports its faults to the row and goes on where it can. */
#ifndef GPUMC_INPUT_TERMS_H
#define GPUMC_INPUT_TERMS_H

#include "input/contract.h"
#include "input/row.h"

/* What a payoff takes from a row. */
typedef enum {
    TAKES_TYPE = 1,
    TAKES_STRIKE = 2,
    TAKES_SIGNED_STRIKE = 4,
    NEEDS_FIXINGS = 8,
    WATCHES_PATH = 16,        /* at fixings, or always if there are none */
    EXERCISES_ON_FIXINGS = 32 /* so past ones have no values */
} payoff_traits;

typedef struct {
    const char *name;
    payoff_kind kind;
    int fewest_assets, most_assets;
    unsigned traits;
    void (*read_terms)(row_reader *row, contract *trade); /* its own columns, last of all; may be nullptr */
} payoff_entry;

/* nullptr if the row names none. */
const payoff_entry *mc_read_payoff(row_reader *row, contract *trade);
void mc_read_payoff_terms(row_reader *row, const payoff_entry *payoff, contract *trade);

/* The model, assets, correlation and rates. False if the model or the number of assets is not known. */
bool mc_read_assets(row_reader *row, const payoff_entry *payoff, contract *trade);

/* The same, for a row that names its underlyings in the market. */
bool mc_read_underlyings(row_reader *row, const payoff_entry *payoff, contract *trade);

/* The maturity, and the fixings to come and past. */
void mc_read_schedule(row_reader *row, const payoff_entry *payoff, contract *trade);

/* ---- Payoff files ---- */

bool mc_is_built_in_payoff(span name);
bool mc_may_be_parameter(span name);
void mc_read_user_terms(row_reader *row, contract *trade);

/* Refuses filled cells that only another file's payoff would use. */
void mc_refuse_unused_parameters(row_reader *row, const contract *trade);

/* ---- Shared by the stages ---- */

/* 1 for a call, and -1 for a put. */
double mc_read_side(row_reader *row);
void mc_read_initial(row_reader *row, contract *trade);

/* The data that a model takes for each asset. */
typedef enum { USES_VOL = 1, USES_HESTON = 2, USES_JUMPS = 4, USES_SURFACE = 8 } model_traits;

typedef struct {
    const char *name;
    unsigned traits;
} model_entry;

extern const model_entry mc_models[MODEL_LOCAL_VOL + 1];

/* Checks the count that `column` gave, and makes the assets and their identity correlation matrix. */
bool mc_make_assets(row_reader *row, const payoff_entry *payoff, column_id column, size_t count,
                    contract *trade);

/* Fills one field of each asset from a list of one value each. An empty cell changes nothing. */
void mc_read_per_asset(row_reader *row, column_id column, size_t field_offset, contract *trade);

void mc_read_correlation(row_reader *row, contract *trade);

/* Blames `column` if the trade's matrix is not positive semi-definite. */
void mc_check_correlation(row_reader *row, column_id column, const contract *trade);

#endif
