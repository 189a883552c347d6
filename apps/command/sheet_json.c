#include "messages.h"
#include "sheet.h"
#include "text.h"

#include <math.h>
#include <stdlib.h>

static json_t *number_json(double number) {
    return isfinite(number) ? allocated(json_real(number)) : json_null();
}

static json_t *text_json(const char *text) {
    char *valid = text_valid(text);
    json_t *string = allocated(json_string(valid));
    free(valid);
    return string;
}

static json_t *list_json(const double *numbers, size_t count) {
    json_t *array = allocated(json_array());
    for (size_t i = 0; i < count; i++)
        allocated(json_array_append_new(array, number_json(numbers[i])) ? nullptr : array);
    return array;
}

json_t *cell_json(cell self) {
    switch (self.kind) {
    case CELL_TEXT:
        return text_json(self.text);
    case CELL_COUNT:
        return allocated(json_integer((json_int_t)self.count));
    case CELL_NUMBER:
        return number_json(self.number);
    case CELL_LIST:
        return list_json(self.numbers, self.count);
    default:
        return json_null();
    }
}

void json_put(json_t *object, const char *key, json_t *value) {
    char *valid = text_valid(key);
    allocated(json_object_set_new(object, valid, value) ? nullptr : object);
    free(valid);
}

json_t *sheet_row_json(const sheet *self, size_t row) {
    json_t *object = allocated(json_object());
    for (size_t i = 0; i < self->column_count; i++)
        json_put(object, self->columns[i].name, cell_json(self->cell_at(self->source, row, i)));
    return object;
}

void json_write(json_t *value, FILE *out) {
    char *text = allocated(json_dumps(value, JSON_ENCODE_ANY));
    fputs(text, out);
    free(text);
    json_decref(value);
}
