/* Tells a space that separates thousands, as in "4 450,5", from one that separates the items of a list. */
#ifndef GPUMC_INPUT_DIGIT_GROUPS_H
#define GPUMC_INPUT_DIGIT_GROUPS_H

#include "input/text.h"

/* The expected magnitudes of a list's items, repeated cyclically. `count` is 0 if they are unknown. */
typedef struct {
    const double *values;
    size_t count;
} magnitudes;

typedef struct {
    size_t candidate_count; /* spaces that are where a thousands separator could be */
    size_t joined_count;    /* those of them that were removed */
    bool is_locale_form;    /* a joined group has a leading zero or a decimal comma */
} group_statistics;

/* Copies the list to `output`, which needs text.length + 1 bytes, without the spaces that are implausible as
 * list separators. */
span mc_join_digit_groups(span text, magnitudes expected, char *output, group_statistics *statistics);

/* Whether an item such as "4,500.50" is implausible as a list with commas or no-break spaces. */
bool mc_is_grouped_number(span item, magnitudes expected);

#endif
