#include "sheet.h"

#include <math.h>

cell text_cell(const char *text) {
    return (cell){.kind = text ? CELL_TEXT : CELL_EMPTY, .text = text};
}

cell count_cell(uint64_t count) {
    return (cell){.kind = CELL_COUNT, .count = count};
}

cell number_cell(double number) {
    return estimate_cell(number, -1);
}

cell estimate_cell(double number, double error) {
    return (cell){.kind = isnan(number) ? CELL_EMPTY : CELL_NUMBER, .number = number, .error = error};
}
