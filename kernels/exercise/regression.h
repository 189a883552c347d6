/* Longstaff and Schwartz's backward induction, with hedges, a block at a time. A GPU's threads share a
 * block's loops, and a CPU's core runs them whole. */
#ifndef GPUMC_EXERCISE_REGRESSION_H
#define GPUMC_EXERCISE_REGRESSION_H

#include "gpu.h"
#include "kernels/exercise/basis.h"
#include "kernels/exercise/regression_launch.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared names
#if GPU_DEVICE_CODE
#define EACH_CELL(i, count) for (int i = (int)gpu_thread_index(); i < (count); i += (int)gpu_block_size())
#define EACH_PATH(p) EACH_CELL (p, FIT_CHUNK)
#define EACH_ROW(i, count)                                                                                   \
    for (int i = (int)gpu_thread_index() / 32; i < (count); i += (int)gpu_block_size() / 32)
#define EACH_COLUMN(i, count) for (int i = (int)gpu_thread_index() % 32; i < (count); i += 32)
#define EACH_PART(p) for (int p = 0; p < 1; p++)
#else
#define EACH_CELL(i, count) for (int i = 0; i < (count); i++)
#define EACH_PATH(p) PRAGMA(omp simd) for (int p = 0; p < FIT_CHUNK; p++)
#define EACH_ROW(i, count) EACH_CELL (i, count)
#define EACH_COLUMN(i, count) PRAGMA(omp simd) EACH_CELL (i, count)
#define EACH_PART(p) PRAGMA(omp simd) for (int p = 0; p < PATCH_WIDTH; p++)
#endif
// NOLINTEND(bugprone-macro-parentheses)

/* A block's sum is cut off at SUM_LIMIT, so MOST_FIT_CHUNKS of them cannot overflow. */
#define SUM_UNIT 0x1p-32
#define SUM_LIMIT 0x1p20

/* A ridge keeps collinear terms apart, and pulls those that few paths touch towards 0. */
#define RELATIVE_RIDGE 1e-6
#define ABSOLUTE_RIDGE 0.02

/* A CPU sums a vector of paths at a time. */
enum { PATCH = 4, PATCH_WIDTH = GPU_DEVICE_CODE ? 1 : 16 };

typedef struct {
    double weights[FIT_CHUNK], sums[FIT_CHUNK], squares[FIT_CHUNK];
} measuring_room;

typedef struct {
    real rows[MOST_TERMS][TERM_STRIDE];
    double products[MOST_TERMS * (MOST_TERMS + 1) / 2];
} product_room;

typedef struct {
    double matrix[MOST_TERMS * MOST_TERMS], column[MOST_TERMS], ridge[MOST_TERMS];
} inverting_room;

typedef struct {
    real rows[MOST_TERMS][TERM_STRIDE], notes[RIVAL_NOTES][FIT_CHUNK], sums[TERM_KINDS][FIT_CHUNK];
    real values[FIT_CHUNK], target[FIT_CHUNK];
    double projections[MOST_TERMS];
    rule_date rule;
} stepping_room;

GPU_FUNCTION rule_date *rule_on(const regression *r, int date) {
    return (rule_date *)r->rule + date;
}

GPU_FUNCTION void add_to_sum(uint64_t *word, double value) {
    gpu_atomic_add_u64(word, (uint64_t)(int64_t)(fmin(fmax(value, -SUM_LIMIT), SUM_LIMIT) * (1 / SUM_UNIT)));
}

GPU_FUNCTION double read_sum(uint64_t word) {
    return (double)(int64_t)word * SUM_UNIT;
}

GPU_FUNCTION real sum_of_parts(const real *parts) {
    real quarters[4] = {parts[0]};
#if !GPU_DEVICE_CODE
    PRAGMA(omp simd)
    for (int p = 0; p < 4; p++)
        quarters[p] = parts[p] + parts[p + 8] + (parts[p + 4] + parts[p + 12]);
#endif
    return quarters[0] + quarters[2] + (quarters[1] + quarters[3]);
}

GPU_FUNCTION real dot(const real *left, const real *right) {
    real parts[PATCH][PATCH_WIDTH] = {{0}};
    for (int first = 0; first < FIT_CHUNK; first += PATCH * PATCH_WIDTH) {
        UNROLL_IN_LANE
        for (int k = 0; k < PATCH; k++)
            EACH_PART (p)
                parts[k][p] += left[first + k * PATCH_WIDTH + p] * right[first + k * PATCH_WIDTH + p];
    }
    EACH_PART (p)
        parts[0][p] = parts[0][p] + parts[1][p] + (parts[2][p] + parts[3][p]);
    return sum_of_parts(parts[0]);
}

GPU_FUNCTION bool is_gain(int note) {
    return note == NOTE_OWN_GAIN || note == NOTE_VARIANCE_GAIN || note >= NOTE_NEAR_GAIN;
}

/* A note that barely moves is rounding error, and is left out. */
GPU_FUNCTION void set_scale(rule_date *rule, int note, bool scripted, const measuring_room *room) {
    double weight = 0, sum = 0, square = 0;
    for (int p = 0; p < FIT_CHUNK; p++) {
        weight += room->weights[p];
        sum += room->sums[p];
        square += room->squares[p];
    }
    const double mean = sum / weight, deviation = sqrt(fmax(square / weight - mean * mean, 0.0));
    const bool keeps_zero = is_gain(note) || (note == NOTE_EUROPEAN && !scripted);
    const double size = keeps_zero ? sqrt(square / weight) : deviation;
    rule->shift[note] = keeps_zero ? 0 : (real)mean;
    rule->scale[note] = deviation > 1e-5 * fabs(mean) + 2e-6 ? (real)(1 / size) : 0;
}

/* Block `date * notes + note`. The rule's shape matters on the open paths, so they count most. */
GPU_FUNCTION void measure_note(const regression *r, int block, measuring_room *room) {
    const int date = block / note_count(r->layout), note = block % note_count(r->layout);
    const bool of_all = is_gain(note) || (r->layout.scripted && note == NOTE_WIDE_MONEY);
    const real shut_weight = of_all ? 1 : R(1e-3);
    EACH_PATH (p)
        room->weights[p] = room->sums[p] = room->squares[p] = 0;
    for (int chunk = 0; chunk < FEWEST_FIT_CHUNKS; chunk++) {
        const real *notes = r->notes + notes_place(r->layout, date, chunk);
        EACH_PATH (p) {
            const double weight = real_max(notes[NOTE_OPEN * FIT_CHUNK + p], shut_weight);
            const double value = notes[note * FIT_CHUNK + p];
            room->weights[p] += weight;
            room->sums[p] += weight * value;
            room->squares[p] += weight * value * value;
        }
    }
    gpu_sync_block();
    EACH_CELL (first, 1)
        set_scale(rule_on(r, date), note, r->layout.scripted, room);
}

GPU_FUNCTION void store_path(const rule_date *rule, rule_layout layout, int group, const real *notes,
                             real *rows) {
    path_terms p = {rule, notes, FIT_CHUNK, 0, true, NULL, {0}};
    p.rows = rows;
    put_group(&p, layout, group);
}

GPU_FUNCTION void store_group(const regression *r, int date, int chunk, int group, real *rows) {
    const rule_layout layout = r->layout;
    const rule_date *rule = rule_on(r, date);
    const real *notes = r->notes + notes_place(layout, date, chunk);
    if (has_group(layout, group)) {
        EACH_PATH (p)
            store_path(rule, layout, group, notes + p, rows + p);
    }
}

GPU_FUNCTION void store_terms(const regression *r, int date, int chunk, real *rows) {
    store_group(r, date, chunk, OWN_GROUP, rows);
    store_group(r, date, chunk, VARIANCE_GROUP, rows);
    store_group(r, date, chunk, RIVAL_GROUP, rows);
    store_group(r, date, chunk, SCRIPT_GROUP, rows);
    gpu_sync_block();
}

/* Of a cell of the lower triangle, which is stored row by row. */
GPU_FUNCTION int row_of(int cell) {
    return (int)(R(0.5) * (real_sqrt((real)(8 * cell + 2)) - 1));
}

GPU_FUNCTION int cell_of(int row, int column) {
    return row > column ? row * (row + 1) / 2 + column : column * (column + 1) / 2 + row;
}

/* Multiplies PATCH rows by PATCH others, for a quarter of the loads that single products take. The rows of a
 * patch lie `spacing` apart, so that neighbouring threads read neighbouring banks. */
GPU_FUNCTION void add_patch(product_room *room, int terms, int spacing, int row, int column) {
    real parts[PATCH * PATCH][PATCH_WIDTH] = {{0}};
    for (int first = 0; first < FIT_CHUNK; first += PATCH_WIDTH) {
        UNROLL_IN_LANE
        for (int k = 0; k < PATCH * PATCH; k++) {
            const real *left = room->rows[row + k / PATCH * spacing] + first;
            const real *right = room->rows[column + k % PATCH * spacing] + first;
            EACH_PART (p)
                parts[k][p] += left[p] * right[p];
        }
    }
    UNROLL_IN_LANE
    for (int k = 0; k < PATCH * PATCH; k++) {
        const int left = row + k / PATCH * spacing, right = column + k % PATCH * spacing;
        if (left < terms && right < terms && (row != column || left >= right))
            room->products[cell_of(left, right)] += sum_of_parts(parts[k]);
    }
}

GPU_FUNCTION void sum_products(const regression *r, int block, product_room *room) {
    const int terms = term_count(r->layout), cells = terms * (terms + 1) / 2,
              spacing = (terms + PATCH - 1) / PATCH;
    const int blocks_a_date = r->layout.paths / (FIT_CHUNK * PRODUCT_CHUNKS), date = block / blocks_a_date;
    EACH_CELL (cell, cells)
        room->products[cell] = 0;
    for (int row = terms; row < spacing * PATCH; row++)
        EACH_PATH (p)
            room->rows[row][p] = 0;
    for (int k = 0; k < PRODUCT_CHUNKS; k++) {
        store_terms(r, date, block % blocks_a_date * PRODUCT_CHUNKS + k, &room->rows[0][0]);
        EACH_CELL (patch, spacing * (spacing + 1) / 2)
            add_patch(room, terms, spacing, row_of(patch), patch - cell_of(row_of(patch), 0));
        gpu_sync_block();
    }
    EACH_CELL (cell, cells)
        add_to_sum(r->products + (ptrdiff_t)date * terms * terms + cell, room->products[cell]);
}

/* One step of Gauss and Jordan's elimination, in the symmetric form. A term that adds nothing is dropped. */
GPU_FUNCTION void sweep(inverting_room *room, int terms, int pivot) {
    EACH_CELL (row, terms)
        room->column[row] = room->matrix[row * terms + pivot];
    gpu_sync_block();
    const double inverse = room->column[pivot] > room->ridge[pivot] / 2 ? 1 / room->column[pivot] : 0;
    EACH_ROW (row, terms) {
        const double left = (row == pivot ? -1 : room->column[row]) * inverse, kept = row == pivot ? 0 : 1;
        double *cells = room->matrix + (ptrdiff_t)row * terms;
        EACH_COLUMN (column, terms)
            cells[column] = column == pivot ? left : kept * cells[column] - left * room->column[column];
    }
    gpu_sync_block();
}

GPU_FUNCTION void invert_products(const regression *r, int date, inverting_room *room) {
    const int terms = term_count(r->layout);
    uint64_t *words = r->products + (ptrdiff_t)date * terms * terms;
    EACH_CELL (cell, terms * terms) {
        const int row = cell / terms, column = cell % terms;
        room->matrix[cell] = read_sum(words[cell_of(row, column)]);
        if (row == column) {
            room->ridge[row] = RELATIVE_RIDGE * room->matrix[cell] + ABSOLUTE_RIDGE;
            room->matrix[cell] += room->ridge[row];
        }
    }
    gpu_sync_block();
    for (int pivot = 0; pivot < terms; pivot++)
        sweep(room, terms, pivot);
    EACH_CELL (cell, terms * terms)
        words[cell] = gpu_double_bits(-room->matrix[cell]);
}

/* An exact European is a martingale, so the values leave it out. */
GPU_FUNCTION real kept_share(const regression *r) {
    return r->layout.european_is_exact ? 0 : 1;
}

/* The part of a step back that needs nothing from later dates. */
GPU_FUNCTION void prepare_step(const regression *r, int date, int chunk, stepping_room *room) {
    const real *notes = r->notes + notes_place(r->layout, date, chunk);
    UNROLL_IN_LANE
    for (int note = 0; note < RIVAL_NOTES; note++) {
        if (note < note_count(r->layout)) {
            EACH_PATH (p)
                room->notes[note][p] = notes[note * FIT_CHUNK + p];
        }
    }
    EACH_CELL (note, RIVAL_NOTES) {
        room->rule.shift[note] = rule_on(r, date)->shift[note];
        room->rule.scale[note] = rule_on(r, date)->scale[note];
    }
    if (date == 0)
        return;
    const real *before = r->notes + notes_place(r->layout, date - 1, chunk);
    EACH_PATH (p)
        room->target[p] = -kept_share(r) * before[NOTE_EUROPEAN * FIT_CHUNK + p];
    store_terms(r, date - 1, chunk, &room->rows[0][0]);
}

/* Every block solves for itself, which saves a wait a date. The first keeps the answer. */
GPU_FUNCTION void solve(const regression *r, int date, int chunk, stepping_room *room) {
    const int terms = term_count(r->layout);
    const uint64_t *inverse = r->products + (ptrdiff_t)date * terms * terms;
    EACH_CELL (term, MOST_TERMS)
        room->projections[term] = term < terms ? read_sum(r->projections[date * terms + term]) : 0;
    gpu_sync_block();
    EACH_CELL (term, terms) {
        double sum = 0;
        /* A fixed count lets a GPU have all its loads in flight at once. */
        GPU_UNROLL
        for (int k = 0; k < (GPU_DEVICE_CODE ? (int)MOST_TERMS : terms); k++)
            sum += gpu_bits_double(inverse[(k < terms ? k : 0) * terms + term]) * room->projections[k];
        room->rule.coefficients[term] = (real)sum;
        if (chunk == 0)
            rule_on(r, date)->coefficients[term] = (real)sum;
    }
    gpu_sync_block();
}

GPU_FUNCTION void sum_group(rule_layout layout, int group, stepping_room *room) {
    if (has_group(layout, group)) {
        EACH_PATH (p)
            add_group(&room->rule, layout, group, &room->notes[0][0] + p, FIT_CHUNK, &room->sums[0][0] + p);
    }
}

GPU_FUNCTION real paid_on_exercise(const regression *r, const stepping_room *room, int p) {
    return room->notes[NOTE_SURPLUS][p] + kept_share(r) * room->notes[NOTE_EUROPEAN][p];
}

GPU_FUNCTION void apply_rule(const regression *r, stepping_room *room) {
    sum_group(r->layout, OWN_GROUP, room);
    sum_group(r->layout, VARIANCE_GROUP, room);
    sum_group(r->layout, RIVAL_GROUP, room);
    sum_group(r->layout, SCRIPT_GROUP, room);
    UNROLL_IN_LANE
    for (int kind = OWN_HEDGE; kind < TERM_KINDS; kind++) {
        if (has_hedge(r->layout, kind)) {
            EACH_PATH (p)
                room->values[p] -= room->sums[kind][p] * room->notes[gain_note(kind)][p];
        }
    }
    EACH_PATH (p) {
        const real stops =
            exercises(room->notes[NOTE_OPEN][p], room->notes[NOTE_SURPLUS][p], room->sums[WAITING][p]);
        room->values[p] = stops > 0 ? paid_on_exercise(r, room, p) : room->values[p];
    }
}

/* Settles a chunk's values on `date`, and projects them on the terms of the date before. */
GPU_FUNCTION void step_back(const regression *r, int date, int chunk, stepping_room *room) {
    real *values = r->values + (ptrdiff_t)chunk * FIT_CHUNK;
    if (date == r->layout.last_date) {
        EACH_PATH (p)
            room->values[p] = kept_share(r) * paid_on_exercise(r, room, p);
    } else {
        EACH_PATH (p)
            room->values[p] = values[p];
        solve(r, date, chunk, room);
        apply_rule(r, room);
    }
    if (date == 0)
        return;
    EACH_PATH (p) {
        values[p] = room->values[p];
        room->target[p] += room->values[p];
    }
    gpu_sync_block();
    const int terms = term_count(r->layout);
    EACH_CELL (term, terms)
        add_to_sum(&r->projections[(date - 1) * terms + term], dot(room->rows[term], room->target));
}

#endif
