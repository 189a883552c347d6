/* Numbers as people and spreadsheets write them, read without the locale. */
#ifndef GPUMC_INPUT_NUMBERS_H
#define GPUMC_INPUT_NUMBERS_H

#include "input/text.h"
#include <stdint.h>

/* Bits that name the roles of the two marks. */
enum { DECIMAL_POINT = 1, DECIMAL_COMMA = 2, THOUSANDS_POINT = 4, THOUSANDS_COMMA = 8 };

/* nullptr, or else what is wrong, worded to follow the quoted text. In "1.234" and "1,234" the mark may
 * separate thousands, so these are read only if its role is among `trusted_marks`. */
const char *mc_parse_number(span text, unsigned trusted_marks, double *value);

/* In a number, one separates thousands. */
bool mc_has_no_break_space(span text);
bool mc_take_no_break_space(span *text);

/* The roles that the marks in a list of numbers have beyond doubt. A thousands bit means that the numbers
 * cannot be a mistyped list either, as with "4,500.50" and "0,05". */
unsigned mc_find_marks_shown(span text);

/* Reads 9600000, 9.6e6, 9_600_000 or 0x927c00 exactly. False unless it is whole and fits. */
bool mc_parse_whole(span text, uint64_t *value);

#endif
