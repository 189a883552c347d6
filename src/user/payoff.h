/* A payoff in a user's C file: what the host needs to know of it. See docs/payoffs.md. */
#ifndef GPUMC_USER_PAYOFF_H
#define GPUMC_USER_PAYOFF_H

#include "input/contract.h"
#include "input/text.h"
#include "user/tokens.h"

#include <pthread.h>

enum { MAX_STATE = 32, MAX_USER_NAME = 64 };

typedef struct {
    char name[MAX_USER_NAME];
    double fallback; /* of a parameter; NaN if a row must give it */
} declared_name;

/* The names in PARAMETERS(...) or STATE(...). */
typedef struct {
    int count, line;
    declared_name names[MAX_STATE];
} declaration;

struct user_payoff {
    struct user_payoff *next;
    char name[MAX_USER_NAME]; /* in the payoff column: the file's, without its folder and extension */
    char *path, *text;
    declaration parameters, state;
    int fewest_assets;
    bool has_at_maturity, has_on_exercise, uses_initial;

    pthread_mutex_t lock; /* on `kernels` */
    struct user_kernel *kernels;
};

/* Reads the file, or the files of a list with commas. Nothing is compiled yet. */
[[nodiscard]] gpumc_status mc_user_payoffs_load(span paths, struct user_payoff **first);
void mc_user_payoffs_free(struct user_payoff *first);

struct user_payoff *mc_user_payoff_find(struct user_payoff *first, span name);

/* Its index, or -1. */
int mc_declared_index(const declaration *names, span name);

/* True of the functions that the engine calls. */
bool mc_is_hook(token name);

#endif
