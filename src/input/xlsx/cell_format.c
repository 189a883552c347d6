#include "input/xlsx/cell_format.h"

#include "input/dates.h"
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    DAYS_FROM_1900_TO_1904 = 1462,
    SECONDS_PER_DAY = 86400,
    MAX_DATE_SERIAL = 2958465,
    MAX_PLAIN_EXPONENT = 20
};

/* ECMA-376 part 1, 18.8.30. */
cell_format mc_classify_builtin_format(unsigned long id) {
    if (id == 9 || id == 10)
        return FORMAT_PERCENT;
    const bool is_date =
        (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) || (id >= 50 && id <= 58);
    return is_date ? FORMAT_DATE : FORMAT_NUMBER;
}

cell_format mc_classify_format_code(const char *code) {
    cell_format format = FORMAT_NUMBER;
    for (const char *at = code; *at && *at != ';'; at++) {
        if (*at == '%')
            return FORMAT_PERCENT;
        if (strchr("dmyhs", lower_case(*at)))
            return FORMAT_DATE;
        /* Skip literals, padding, colours and locales. */
        const char *start = at;
        if (*at == '"' || *at == '[')
            at = strchrnul(at + 1, *at == '"' ? '"' : ']');
        else if (strchr("\\_*", *at))
            at++;
        if (!*at)
            break;
        if (strchr("\"\\", *start) && memchr(start, '%', (size_t)(at - start) + 1))
            format = FORMAT_LITERAL_PERCENT;
    }
    return format;
}

static phrase format_date(double serial) {
    const long long seconds = llround(serial * SECONDS_PER_DAY);
    const int time = (int)(seconds % SECONDS_PER_DAY);
    phrase date = mc_format_date((int)(seconds / SECONDS_PER_DAY) - SERIAL_OF_EPOCH);
    if (time)
        (void)sprintf(date.text + strlen(date.text), " %02d:%02d:%02d", time / 3600, time / 60 % 60,
                      time % 60);
    return date;
}

/* Formats value * 10^shift by moving the decimal point, so that nothing is rounded and no locale applies. */
static phrase format_decimal(double value, int shift, const char *suffix) {
    char scientific[48], digits[DBL_DECIMAL_DIG + 1];
    (void)snprintf(scientific, sizeof scientific, "%.*e", DBL_DIG - 1, value);
    if (strtod(scientific, nullptr) != value)
        (void)snprintf(scientific, sizeof scientific, "%.*e", DBL_DECIMAL_DIG - 1, value);
    int count = 0;
    const char *at = scientific;
    for (; *at != 'e'; at++)
        if (is_digit(*at))
            digits[count++] = *at;
    while (count > 1 && digits[count - 1] == '0')
        count--;
    const int exponent = value == 0 ? 0 : (int)strtol(at + 1, nullptr, 10) + shift;

    phrase result;
    char *end = stpcpy(result.text, value < 0 ? "-" : "");
    if (abs(exponent) > MAX_PLAIN_EXPONENT) {
        end += sprintf(end, "%.*se%d", count, digits, exponent - count + 1);
    } else {
        for (int power = exponent > 0 ? exponent : 0; power >= 0 || exponent - power < count; power--) {
            const int index = exponent - power;
            if (power == -1)
                *end++ = '.';
            *end++ = (char)(index >= 0 && index < count ? digits[index] : '0');
        }
    }
    (void)stpcpy(end, suffix);
    return result;
}

phrase mc_format_cell_number(double value, cell_format format, bool uses_1904_epoch) {
    /* A time or a count typed into a column of dates inherits its format. */
    const double serial = value + (uses_1904_epoch ? DAYS_FROM_1900_TO_1904 : 0);
    if (format == FORMAT_DATE && serial <= MAX_DATE_SERIAL &&
        mc_convert_serial_date(floor(fmin(serial, SERIAL_OF_EPOCH)), &(int){0}))
        return format_date(serial);
    const bool is_percent = format == FORMAT_PERCENT || format == FORMAT_LITERAL_PERCENT;
    return format_decimal(value, format == FORMAT_PERCENT ? 2 : 0, is_percent ? "%" : "");
}
