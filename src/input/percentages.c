#include "input/percentages.h"

/* Larger magnitudes are not percentages. Books use them to disable a cap or a level. */
static constexpr double MAX_PERCENTAGE = 500;
static constexpr double MIN_SENTINEL = 1e6;

static const struct {
    double min, max; /* the range accepted without a % sign; both 0 for the column's whole range */
    double warning_threshold;
} limits[COLUMN_COUNT] = {
    [COLUMN_AUTOCALL_LEVEL] = {0, 10, MAX_PERCENTAGE},
    [COLUMN_COUPON] = {0, 0.99, 0.25},
    [COLUMN_LOCAL_FLOOR] = {-1, 0.99, 0},
    [COLUMN_LOCAL_CAP] = {-0.99, 0.99, 0},
    [COLUMN_GLOBAL_FLOOR] = {-1, 0.99, 0},
    [COLUMN_GLOBAL_CAP] = {-1, 2, 0},
    [COLUMN_RATE] = {.warning_threshold = 0.5},
    [COLUMN_DIVIDEND] = {.warning_threshold = 0.5},
    [COLUMN_VOL] = {.warning_threshold = 3},
    [COLUMN_V0] = {.warning_threshold = 2},
    [COLUMN_THETA] = {.warning_threshold = 2},
    [COLUMN_JUMP_MEAN] = {.warning_threshold = 2},
};

bool mc_check_bare_fraction(row_reader *row, column_id column, double value) {
    const double min = limits[column].min, max = limits[column].max;
    if (min < max && (value < min || value > max) && fabs(value) <= MAX_PERCENTAGE) {
        mc_row_fault(row, column,
                     "%.15g is out of range; it must be from %g to %g (a percentage needs its %% sign: "
                     "write %.15g%%, or %.15g%% if that is meant)",
                     value, min, max, value, 100 * value);
        return false;
    }
    const double threshold = limits[column].warning_threshold;
    if (threshold > 0 && fabs(value) >= threshold && fabs(value) < MIN_SENTINEL) {
        row->warnings.flags |= WARNING_LARGE_FRACTION;
        row->warnings.column = (uint8_t)column;
    }
    return true;
}
