#include "run/sobol_table.h"

#include "gpu_sobol_table.h"

#include <pthread.h>

/* Pages that are never touched take no memory. */
static sobol_dimension table[SOBOL_DIMENSIONS];
static int ready;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

const sobol_dimension *mc_sobol_table(int dimensions) {
    pthread_mutex_lock(&lock);
    if (ready < dimensions && gpu_sobol_fill_table(table, ready, dimensions))
        ready = dimensions;
    pthread_mutex_unlock(&lock);
    return table;
}
