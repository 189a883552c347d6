/* A trade's correlation matrix: reading it from a cell, and checking that it is possible. */
#include "cholesky.h"
#include "eigensolver.h"
#include "input/terms.h"

/* A singular matrix may have an eigenvalue this far below 0 by rounding. */
static const double rounding = 1e-10;

void mc_check_correlation(row_reader *row, column_id column, const contract *trade) {
    int size = trade->asset_count;
    if (size < 3)
        return;
    double matrix[MAX_ASSETS * MAX_ASSETS];
    /* Cholesky settles the usual case in a tenth of the time. */
    if (mc_factor_cholesky(size,
                           memcpy(matrix, trade->correlation, (size_t)size * (size_t)size * sizeof(double))))
        return;
    arena scratch = {};
    eigensystem system;
    if (mc_compute_eigensystem(size, trade->correlation, &scratch, &system) != GPUMC_OK)
        mc_row_fault(row, column, "the eigenvalues of the correlation matrix could not be found");
    else if (system.values[size - 1] < -rounding)
        mc_row_fault(row, column,
                     "impossible correlation matrix: it has the eigenvalue %.4g, and none may be negative",
                     system.values[size - 1]);
    mc_arena_free(&scratch);
}

static bool is_symmetric_with_unit_diagonal(const double *matrix, size_t size) {
    for (size_t i = 0; i < size; i++)
        for (size_t j = i; j < size; j++)
            if (fabs(matrix[i * size + j] - (i == j ? 1 : matrix[j * size + i])) > rounding)
                return false;
    return true;
}

void mc_read_correlation(row_reader *row, contract *trade) {
    size_t size = (size_t)trade->asset_count, pairs = size * (size - 1) / 2;
    size_t count = mc_row_length(row, COLUMN_CORRELATION);
    if (!mc_row_require(row, COLUMN_CORRELATION))
        return;
    bool whole_matrix = count == size * size;
    if (count != 1 && count != pairs && !whole_matrix) {
        mc_row_fault(row, COLUMN_CORRELATION,
                     "%zu values for %zu assets; give one for all pairs, or the %zu of the upper triangle",
                     count, size, pairs);
        return;
    }
    double *values = mc_row_take(row, count, sizeof *values);
    if (!values || !mc_row_list(row, COLUMN_CORRELATION, count, false, values))
        return;
    if (whole_matrix && !is_symmetric_with_unit_diagonal(values, size)) {
        mc_row_fault(row, COLUMN_CORRELATION, "a whole matrix must be symmetric, with ones on its diagonal");
        return;
    }
    for (size_t i = 0, pair = 0; i < size; i++)
        for (size_t j = i + 1; j < size; j++, pair++)
            trade->correlation[i * size + j] = trade->correlation[j * size + i] =
                values[whole_matrix ? i * size + j : pair % count];
    mc_check_correlation(row, COLUMN_CORRELATION, trade);
}
