#include "input/numbers.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_DIGITS = 128, EXACT_DIGITS = 15, EXPONENT_CAP = 9999 };

static const char not_a_number[] = "is not a number";

/* The value is digits * 10^exponent. */
typedef struct {
    char digits[MOST_DIGITS + 16];
    int count, exponent;
} decimal;

/* The digits and marks that a number starts with. */
typedef struct {
    size_t length, last_mark;
    int points, commas;
} mantissa;

static mantissa scan_mantissa(span text) {
    mantissa found = {0};
    for (; found.length < text.length; found.length++) {
        char c = text.start[found.length];
        if (is_digit(c))
            continue;
        if (c != '.' && c != ',')
            break;
        found.points += c == '.';
        found.commas += c == ',';
        found.last_mark = found.length;
    }
    return found;
}

static unsigned mark_bit(char mark) {
    return mark == '.' ? DECIMAL_POINT : DECIMAL_COMMA;
}

static unsigned thousands_bit(char mark) {
    return mark == '.' ? THOUSANDS_POINT : THOUSANDS_COMMA;
}

/* The last mark is the decimal one unless it comes more than once. 0 if there is none. */
static char decimal_mark(span text, mantissa found) {
    if (found.points + found.commas == 0)
        return 0;
    char last = text.start[found.last_mark];
    if ((last == '.' ? found.points : found.commas) > 1)
        return 0;
    return last;
}

static bool may_be_thousands(span text, mantissa found) {
    return found.points + found.commas == 1 && found.length == text.length && text.start[0] != '0' &&
           found.last_mark >= 1 && found.last_mark <= 3 && found.length - found.last_mark == 4;
}

/* Whether the marks among the first `length` characters are all alike and set off groups of three. */
static bool is_grouped(span text, size_t length) {
    if (length < 5 || length % 4 == 0 || text.start[0] == '0')
        return false;
    char mark = text.start[length - 4];
    for (size_t i = 0; i < length; i++)
        if ((length - i) % 4 == 0 ? is_digit(mark) || text.start[i] != mark : !is_digit(text.start[i]))
            return false;
    return true;
}

static bool take_minus(span *text) {
    if (text->length && is_digit(text->start[0]))
        return false;
    if (mc_take_prefix(text, "-") || mc_take_prefix(text, "\u2212"))
        return true;
    (void)mc_take_prefix(text, "+");
    return false;
}

bool mc_take_no_break_space(span *text) {
    return text->length && (unsigned char)text->start[0] > '~' &&
           (mc_take_prefix(text, "\u00a0") || mc_take_prefix(text, "\u202f") ||
            mc_take_prefix(text, "\u2009") || mc_take_prefix(text, "\xA0"));
}

static bool take_group_separator(span *text) {
    return text->start[0] != '.' &&
           (mc_take_no_break_space(text) || mc_take_prefix(text, "'") || mc_take_prefix(text, "\u2019"));
}

static bool read_exponent(span text, int *exponent) {
    if (!text.length)
        return true;
    if (lower_case(text.start[0]) != 'e')
        return false;
    text = span_after(text, 1);
    int sign = take_minus(&text) ? -1 : 1, size = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!is_digit(text.start[i]))
            return false;
        size = size > EXPONENT_CAP ? size : 10 * size + (text.start[i] - '0');
    }
    *exponent += sign * size;
    return text.length > 0;
}

static const char *read_decimal(span text, unsigned trusted_marks, decimal *number) {
    mantissa found = scan_mantissa(text);
    int marks = found.points + found.commas;
    if (found.length == (size_t)marks || found.length > MOST_DIGITS)
        return not_a_number;
    char mark = decimal_mark(text, found);
    if (may_be_thousands(text, found) && !(trusted_marks & mark_bit(mark))) {
        if (!(trusted_marks & thousands_bit(mark)))
            return "is ambiguous: its mark may be a decimal one or a thousands separator; write it with no "
                   "separator, or with a fourth decimal";
        mark = 0;
    }
    if (marks > 1 && !is_grouped(text, mark ? found.last_mark : found.length))
        return not_a_number;
    number->count = 0;
    for (size_t i = 0; i < found.length; i++)
        if (is_digit(text.start[i]))
            number->digits[number->count++] = text.start[i];
    number->exponent = mark ? -(int)(found.length - found.last_mark - 1) : 0;
    return read_exponent(span_after(text, found.length), &number->exponent) ? nullptr : not_a_number;
}

static double nearest_double(decimal *number) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (number->count <= EXACT_DIGITS && abs(number->exponent) < (int)COUNT_OF(powers)) {
        /* Both operands are exact, so the result is rounded only once. */
        int64_t whole = 0;
        for (int i = 0; i < number->count; i++)
            whole = 10 * whole + (number->digits[i] - '0');
        double power = powers[abs(number->exponent)];
        return number->exponent < 0 ? (double)whole / power : (double)whole * power;
    }
    /* With no decimal mark in the text, the locale has no say. */
    (void)snprintf(number->digits + number->count, sizeof number->digits - MOST_DIGITS, "e%d",
                   number->exponent);
    return strtod(number->digits, nullptr);
}

bool mc_has_no_break_space(span text) {
    for (; text.length; text = span_after(text, 1))
        if (mc_take_no_break_space(&text))
            return true;
    return false;
}

/* Some locales set off thousands with no-break spaces or apostrophes. Returns `text` unless they delimit
 * groups of three. */
static span without_thousands_spaces(span text, char joined[MOST_DIGITS]) {
    size_t length = 0, group = 0, spaces = 0;
    span rest = text;
    while (rest.length && text.length <= MOST_DIGITS) {
        if (is_digit(rest.start[0])) {
            joined[length++] = rest.start[0];
            rest = span_after(rest, 1);
            group++;
        } else if ((group == 3 || (!spaces && group && group < 3)) && take_group_separator(&rest)) {
            spaces++;
            group = 0;
        } else {
            break;
        }
    }
    if (!spaces || group != 3)
        return text;
    memcpy(joined + length, rest.start, rest.length);
    return (span){joined, length + rest.length};
}

const char *mc_parse_number(span text, unsigned trusted_marks, double *value) {
    bool in_brackets = text.length > 2 && text.start[0] == '(' && text.start[text.length - 1] == ')';
    if (in_brackets) /* an accountant's minus */
        text = (span){text.start + 1, text.length - 2};
    bool negative = in_brackets || take_minus(&text);
    bool percent = text.length && text.start[text.length - 1] == '%';
    if (percent)
        text = mc_trim((span){text.start, text.length - 1});
    char joined[MOST_DIGITS];
    text = without_thousands_spaces(text, joined);
    decimal number;
    const char *fault = read_decimal(text, percent ? DECIMAL_POINT | DECIMAL_COMMA : trusted_marks, &number);
    if (fault)
        return fault;
    number.exponent -= percent ? 2 : 0;
    double size = nearest_double(&number);
    *value = negative && size > 0 ? -size : size;
    return isfinite(size) ? nullptr : "is too large";
}

/* `text` starts with a mantissa. A percentage or an exponent never has a thousands separator. */
static unsigned classify_marks(span text, mantissa found) {
    const unsigned point_locale = DECIMAL_POINT | THOUSANDS_COMMA,
                   comma_locale = DECIMAL_COMMA | THOUSANDS_POINT;
    const char mark = decimal_mark(text, found);
    if (found.points + found.commas > 1) {
        if (!is_grouped(text, mark ? found.last_mark : found.length))
            return 0;
        return (mark ? mark == '.' : found.commas > 0) ? point_locale : comma_locale;
    }
    span suffix = mc_trim(span_after(text, found.length));
    const bool is_scaled =
        mc_take_prefix(&suffix, "%") ||
        (suffix.length > 1 && lower_case(suffix.start[0]) == 'e' && suffix.start[1] != 'U');
    if (!mark || (!is_scaled && may_be_thousands((span){text.start, found.length}, found)))
        return 0;
    return mark == ',' && text.start[0] == '0' ? comma_locale : mark_bit(mark);
}

unsigned mc_find_marks_shown(span text) {
    unsigned marks = 0;
    while (text.length) {
        mantissa found = scan_mantissa(text);
        const size_t length = found.length;
        if (length && text.start[length - 1] == ',') /* it separates items, as in "1, 2" */
            found = scan_mantissa((span){text.start, length - 1});
        if (found.length > 1 && found.points + found.commas)
            marks |= classify_marks(text, found);
        text = span_after(text, length ? length : 1);
    }
    return marks;
}

static bool parse_hexadecimal(const char *digits, uint64_t *value) {
    errno = 0;
    *value = strtoull(digits, nullptr, 16);
    return *digits && !digits[strspn(digits, "0123456789abcdefABCDEF")] && errno == 0;
}

bool mc_parse_whole(span text, uint64_t *value) {
    char bare[MOST_DIGITS + 1];
    size_t length = 0;
    if (text.length > MOST_DIGITS)
        return false;
    for (size_t i = 0; i < text.length; i++)
        if (text.start[i] != '_')
            bare[length++] = text.start[i];
    bare[length] = '\0';
    if (length > 1 && bare[0] == '0' && lower_case(bare[1]) == 'x')
        return parse_hexadecimal(bare + 2, value);
    decimal number;
    if (read_decimal((span){bare, length}, 0, &number))
        return false;
    *value = 0;
    int places = number.count + number.exponent;
    for (int i = 0; i < places || i < number.count; i++) {
        unsigned digit = i < number.count ? (unsigned)(number.digits[i] - '0') : 0;
        if (i >= places
                ? digit != 0
                : __builtin_mul_overflow(*value, 10, value) || __builtin_add_overflow(*value, digit, value))
            return false;
    }
    return true;
}
