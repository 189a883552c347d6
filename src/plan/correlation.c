#include "plan/correlation.h"

#include "eigensolver.h"
#include "error.h"

#include <math.h>
#include <string.h>

/* Rounding in an eigenvalue or pivot that should be 0. */
static constexpr double NEGLIGIBLE = 1e-13;

void mc_cholesky(int n, const double *correlation, double *lower) {
    memset(lower, 0, sizeof *lower * (size_t)n * (size_t)n);
    for (int i = 0; i < n; i++) {
        double left = 1; /* of the asset's variance; it bounds each loading, which a tiny pivot would not */
        for (int j = 0; j < i; j++) {
            double rest = correlation[i * n + j];
            for (int k = 0; k < j; k++)
                rest -= lower[i * n + k] * lower[j * n + k];
            const double loading = lower[j * n + j] > 0 ? rest / lower[j * n + j] : 0;
            lower[i * n + j] = copysign(fmin(fabs(loading), sqrt(left)), loading);
            left = fmax(left - loading * loading, 0);
        }
        lower[i * n + i] = left > NEGLIGIBLE ? sqrt(left) : 0;
    }
}

/* Row k of `components` is the k-th principal component. */
static gpumc_status compute_components(int n, const double *covariance, arena *pool, double **components) {
    eigensystem system;
    TRY(mc_compute_eigensystem(n, covariance, pool, &system));
    mc_canonicalize_eigenvectors(&system);
    *components = system.vectors;
    return GPUMC_OK;
}

static gpumc_status symmetric_root(int n, const double *correlation, arena *pool, double **root) {
    eigensystem system;
    TRY(mc_compute_eigensystem(n, correlation, pool, &system));
    const double *values = system.values, *vectors = system.vectors;
    *root = ARENA_NEW(pool, double, (size_t)n *(size_t)n);
    if (!*root)
        return mc_out_of_memory();
    for (int k = 0; k < n; k++) {
        const double size = values[k] > NEGLIGIBLE ? sqrt(values[k]) : 0;
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                (*root)[i * n + j] += size * vectors[k * n + i] * vectors[k * n + j];
    }
    return GPUMC_OK;
}

static double dot(int n, const double *a, const double *b) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

static const double *row_of(int n, const double *matrix, int i) {
    return matrix + (ptrdiff_t)i * n;
}

bool mc_align_lead(int n, const double *correlation, double *exposures) {
    /* A smaller loading would smooth next to nothing. */
    const double least_loading = 0.03;
    for (int attempt = 0; attempt < 300; attempt++) {
        double variance = 0, worst_loading = INFINITY;
        int worst = 0;
        for (int i = 0; i < n; i++) {
            const double covariance = dot(n, row_of(n, correlation, i), exposures);
            const double loading = exposures[i] < 0 ? -covariance : covariance;
            variance += exposures[i] * covariance;
            if (exposures[i] != 0 && loading < worst_loading) {
                worst_loading = loading;
                worst = i;
            }
        }
        const double least_variance = 1e-6 * dot(n, exposures, exposures);
        if (variance > least_variance && worst_loading > least_loading * sqrt(variance))
            return true;
        const double tilt = fmax(0.05 * sqrt(fmax(variance, least_variance)), -worst_loading);
        exposures[worst] += copysign(tilt, exposures[worst]);
    }
    return false;
}

gpumc_status mc_sign_by_first_component(int n, const double *correlation, arena *pool, double *exposures) {
    double *first;
    TRY(compute_components(n, correlation, pool, &first));
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += first[i];
    for (int i = 0; i < n; i++)
        exposures[i] *= (sum < -1e-6 ? -first[i] : first[i]) < -1e-6 ? -1 : 1;
    return GPUMC_OK;
}

gpumc_status mc_choose_rotation(int n, const double *correlation, const double *exposures, arena *pool,
                                double *rotation) {
    const size_t cells = (size_t)n * (size_t)n;
    double *root;
    TRY(symmetric_root(n, correlation, pool, &root));
    double *lead = ARENA_NEW(pool, double, (size_t)n), *weighted = ARENA_NEW(pool, double, cells);
    double *covariance = ARENA_NEW(pool, double, cells);
    if (!lead || !weighted || !covariance)
        return mc_out_of_memory();
    const double size = sqrt(dot(n, exposures, exposures)) + 1e-300;
    for (int i = 0; i < n; i++)
        lead[i] = dot(n, row_of(n, root, i), exposures) / size;
    const double length = sqrt(dot(n, lead, lead));
    for (int i = 0; i < n; i++)
        lead[i] = length > 1e-6 ? lead[i] / length : 0;

    /* Principal components of what the lead leaves, with the lead itself made the largest. */
    for (int i = 0; i < n; i++) {
        const double loading = dot(n, row_of(n, root, i), lead);
        for (int k = 0; k < n; k++)
            weighted[k * n + i] = exposures[i] / size * (root[i * n + k] - loading * lead[k]);
    }
    for (int j = 0; j < n; j++)
        for (int k = 0; k < n; k++)
            covariance[j * n + k] =
                dot(n, row_of(n, weighted, j), row_of(n, weighted, k)) + 2 * lead[j] * lead[k];
    double *components;
    TRY(compute_components(n, covariance, pool, &components));
    for (int factor = 0; factor < n; factor++) {
        const double *direction = row_of(n, components, factor);
        const double sign = factor == 0 && dot(n, direction, lead) < 0 ? -1 : 1;
        for (int k = 0; k < n; k++)
            rotation[factor * n + k] = sign * direction[k];
    }
    return GPUMC_OK;
}

gpumc_status mc_rotated_root(int n, const double *correlation, const double *rotation, arena *pool,
                             double *root) {
    double *symmetric;
    TRY(symmetric_root(n, correlation, pool, &symmetric));
    for (int i = 0; i < n; i++)
        for (int factor = 0; factor < n; factor++)
            root[i * n + factor] = dot(n, row_of(n, symmetric, i), row_of(n, rotation, factor));
    return GPUMC_OK;
}

gpumc_status mc_smallest_eigenvalue(int n, const double *correlation, arena *pool, double *smallest) {
    eigensystem system;
    TRY(mc_compute_eigensystem(n, correlation, pool, &system));
    *smallest = system.values[n - 1];
    return GPUMC_OK;
}
