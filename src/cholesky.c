#include "cholesky.h"

#include <math.h>

static double subtract_products(double value, const double *first, const double *second, int count) {
    for (int k = 0; k < count; k++)
        value -= first[k] * second[k];
    return value;
}

bool mc_factor_cholesky(int size, double *matrix) {
    for (int j = 0; j < size; j++) {
        double *pivot_row = matrix + j * size;
        const double pivot = subtract_products(pivot_row[j], pivot_row, pivot_row, j);
        if (!(pivot > 0))
            return false;
        pivot_row[j] = sqrt(pivot);
        for (int i = j + 1; i < size; i++)
            matrix[i * size + j] =
                subtract_products(pivot_row[i], matrix + i * size, pivot_row, j) / pivot_row[j];
    }
    return true;
}

void mc_solve_cholesky(int size, const double *factor, double *vector) {
    for (int i = 0; i < size; i++)
        vector[i] = subtract_products(vector[i], factor + i * size, vector, i) / factor[i * size + i];
    for (int i = size - 1; i >= 0; i--) {
        vector[i] /= factor[i * size + i];
        for (int k = 0; k < i; k++)
            vector[k] -= factor[i * size + k] * vector[i];
    }
}
