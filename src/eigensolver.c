/* Householder tridiagonalization, then implicit QR steps with Wilkinson's shift. It uses only operations that
 * IEEE 754 rounds exactly, in a fixed order. */
#include "eigensolver.h"

#include "error.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MAX_STEPS_PER_VALUE = 30 };

/* Eigenvalues that differ by less than this fraction of the largest count as equal. */
static constexpr double CLUSTER_GAP = 1e-8;

/* A pivot is the first column with this fraction of the largest squared norm. It is no simple ratio, so that
 * symmetric assets do not tie at it. */
static constexpr double PIVOT_THRESHOLD = 0.8713;

static double *get_row(double *matrix, int size, int row) {
    return matrix + (ptrdiff_t)row * size;
}

static double dot_product(int count, const double *a, const double *b) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void add_multiple(int count, double factor, const double *restrict source, double *restrict target) {
    for (int i = 0; i < count; i++)
        target[i] += factor * source[i];
}

typedef struct {
    double cosine, sine, length;
} givens_rotation;

/* Takes (x, y) to (length, 0). */
static givens_rotation compute_rotation(double x, double y) {
    const double length = sqrt(x * x + y * y);
    return length > 1e-150 ? (givens_rotation){x / length, y / length, length} : (givens_rotation){1, 0, x};
}

static void rotate_vectors(const eigensystem *system, int first, int second, givens_rotation rotation) {
    double *restrict a = get_row(system->vectors, system->size, first);
    double *restrict b = get_row(system->vectors, system->size, second);
    for (int i = 0; i < system->size; i++) {
        const double rotated = rotation.cosine * a[i] + rotation.sine * b[i];
        b[i] = rotation.cosine * b[i] - rotation.sine * a[i];
        a[i] = rotated;
    }
}

/* Applies the reflection that zeroes row k of `matrix` beyond column k + 1, and returns that column's entry.
 */
static double reduce_row(const eigensystem *system, double *matrix, int k, double tolerance, double *work) {
    const int size = system->size, first = k + 1, count = size - first;
    double *normal = get_row(matrix, size, k) + first;
    const double tail = dot_product(count - 1, normal + 1, normal + 1);
    if (tail <= tolerance * tolerance)
        return normal[0];
    const double entry = -copysign(sqrt(normal[0] * normal[0] + tail), normal[0]);
    normal[0] -= entry;
    const double scale = 2 / (normal[0] * normal[0] + tail);

    memset(work, 0, sizeof *work * (size_t)size);
    for (int i = 0; i < count; i++)
        add_multiple(count, scale * normal[i], get_row(matrix, size, first + i) + first, work);
    add_multiple(count, -scale / 2 * dot_product(count, work, normal), normal, work);
    for (int i = 0; i < count; i++) {
        double *row = get_row(matrix, size, first + i) + first;
        for (int j = 0; j < count; j++)
            row[j] -= normal[i] * work[j] + work[i] * normal[j];
    }

    memset(work, 0, sizeof *work * (size_t)size);
    for (int i = 0; i < count; i++)
        add_multiple(size, normal[i], get_row(system->vectors, size, first + i), work);
    for (int i = 0; i < count; i++)
        add_multiple(size, -scale * normal[i], work, get_row(system->vectors, size, first + i));
    return entry;
}

static void run_qr_step(const eigensystem *system, double *off_diagonal, int first, int last) {
    double *diagonal = system->values;
    const double half_gap = (diagonal[last - 1] - diagonal[last]) / 2;
    const double coupling = off_diagonal[last - 1] * off_diagonal[last - 1];
    const double shift =
        diagonal[last] - coupling / (half_gap + copysign(sqrt(half_gap * half_gap + coupling), half_gap));
    double pivot = diagonal[first] - shift, bulge = off_diagonal[first];
    for (int k = first; k < last; k++) {
        const givens_rotation rotation = compute_rotation(pivot, bulge);
        const double c = rotation.cosine, s = rotation.sine;
        const double mixed = s * (diagonal[k + 1] - diagonal[k]) + 2 * c * off_diagonal[k];
        diagonal[k] += s * mixed;
        diagonal[k + 1] -= s * mixed;
        pivot = off_diagonal[k] = c * mixed - off_diagonal[k];
        if (k > first)
            off_diagonal[k - 1] = rotation.length;
        bulge = s * off_diagonal[k + 1];
        off_diagonal[k + 1] *= c;
        rotate_vectors(system, k, k + 1, rotation);
    }
}

static void sort_descending(const eigensystem *system) {
    double *values = system->values;
    for (int k = 0; k < system->size; k++) {
        int largest = k;
        for (int i = k + 1; i < system->size; i++)
            largest = values[i] > values[largest] ? i : largest;
        if (largest == k)
            continue;
        const double displaced = values[k];
        values[k] = values[largest];
        values[largest] = displaced;
        rotate_vectors(system, k, largest, compute_rotation(0, 1));
    }
}

gpumc_status mc_compute_eigensystem(int size, const double *matrix, arena *pool, eigensystem *result) {
    const size_t cell_count = (size_t)size * (size_t)size;
    *result = (eigensystem){size, ARENA_NEW(pool, double, (size_t)size), ARENA_NEW(pool, double, cell_count)};
    double *reduced = mc_arena_copy(pool, matrix, sizeof *matrix * cell_count);
    double *off_diagonal = ARENA_NEW(pool, double, (size_t)size),
           *work = ARENA_NEW(pool, double, (size_t)size);
    if (!result->values || !result->vectors || !reduced || !off_diagonal || !work)
        return mc_out_of_memory();
    const double tolerance = DBL_EPSILON / 2 * sqrt(dot_product(size * size, matrix, matrix));
    for (int k = 0; k < size; k++)
        get_row(result->vectors, size, k)[k] = 1;
    for (int k = 0; k < size; k++) {
        result->values[k] = get_row(reduced, size, k)[k];
        off_diagonal[k] = k + 1 < size ? reduce_row(result, reduced, k, tolerance, work) : 0;
    }
    for (int last = size - 1, step_count = 0; last > 0;) {
        int first = last;
        while (first > 0 && !(fabs(off_diagonal[first - 1]) <= tolerance))
            first--;
        if (first == last)
            last--;
        else if (++step_count > MAX_STEPS_PER_VALUE * size)
            return mc_fail(GPUMC_FAILED, "the eigenvalues of a %d x %d matrix do not converge", size, size);
        else
            run_qr_step(result, off_diagonal, first, last);
    }
    sort_descending(result);
    return GPUMC_OK;
}

static double sum_column_squares(const eigensystem *system, int first, int end, int column) {
    double sum = 0;
    for (int row = first; row < end; row++) {
        const double entry = get_row(system->vectors, system->size, row)[column];
        sum += entry * entry;
    }
    return sum;
}

/* Rotates rows [first, end) so that the first is the normalized projection of a coordinate axis on their
 * span. */
static void align_first_vector(const eigensystem *system, int first, int end) {
    const int size = system->size;
    double largest = 0;
    for (int column = 0; column < size; column++)
        largest = fmax(largest, sum_column_squares(system, first, end, column));
    int pivot = 0;
    while (sum_column_squares(system, first, end, pivot) < PIVOT_THRESHOLD * largest)
        pivot++;
    double *vector = get_row(system->vectors, size, first);
    for (int row = first + 1; row < end; row++)
        rotate_vectors(system, first, row,
                       compute_rotation(vector[pivot], get_row(system->vectors, size, row)[pivot]));
    const double sign = copysign(1, vector[pivot]);
    for (int i = 0; i < size; i++)
        vector[i] *= sign;
}

void mc_canonicalize_eigenvectors(const eigensystem *system) {
    const double *values = system->values;
    for (int first = 0; first < system->size; first++) {
        int end = first + 1;
        while (end < system->size && values[end - 1] - values[end] <= CLUSTER_GAP * values[0])
            end++;
        align_first_vector(system, first, end);
    }
}
