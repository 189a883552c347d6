#include "input/dates.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { FIRST_YEAR = 1900, LAST_YEAR = 2299, LONGEST_DATE = 48, SECONDS_A_DAY = 86400 };
enum { MIN_SERIAL = 20001, MAX_SERIAL = 146097 };

const char *const mc_date_order_names[] = {"dmy", "mdy", "ymd"};

typedef struct {
    int value;
    size_t digits; /* 0 for a month's name */
} date_part;

typedef struct {
    date_part parts[3];
    bool dotted;
} written_date;

static bool is_letter(char c) {
    return lower_case(c) >= 'a' && lower_case(c) <= 'z';
}

/* 1 to 12 for a month's name or its first three letters or more; else 0. */
static int month_named(span word) {
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    for (int month = 0; month < 12 && word.length >= 3; month++) {
        size_t same = 0;
        while (same < word.length && lower_case(word.start[same]) == months[month][same])
            same++;
        if (same == word.length)
            return month + 1;
    }
    return 0;
}

/* Spreadsheets and data frames add midnight to a date. */
static span without_midnight(span text) {
    static const char *const endings[] = {" AM", "Z", "+00:00", ".000000000", ".000000", ".000"};
    static const char *const midnights[] = {" 00:00:00", "T00:00:00", " 0:00:00",
                                            " 00:00",    "T00:00",    " 0:00"};
    span bare = text;
    if (!span_has(text, ':'))
        return text;
    if (mc_take_suffix(&bare, " 12:00:00 AM") || mc_take_suffix(&bare, " 12:00 AM"))
        return bare;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        (void)mc_take_suffix(&bare, endings[i]);
    for (size_t i = 0; i < COUNT_OF(midnights); i++)
        if (mc_take_suffix(&bare, midnights[i]))
            return bare;
    return text;
}

static bool take_part(span *text, date_part *part) {
    size_t length = 0;
    *part = (date_part){0};
    for (; length < text->length && length < 8 && is_digit(text->start[length]); length++)
        part->value = 10 * part->value + (text->start[length] - '0');
    part->digits = length;
    if (!length) {
        while (length < text->length && is_letter(text->start[length]))
            length++;
        part->value = month_named((span){text->start, length});
    }
    *text = span_after(*text, length);
    return part->digits || part->value;
}

static bool split_date(span text, written_date *date) {
    if (text.length < 6 || text.length > LONGEST_DATE)
        return false;
    text = without_midnight(text);
    date_part *parts = date->parts;
    date->dotted = span_has(text, '.');
    if (!take_part(&text, &parts[0]))
        return false;
    if (parts[0].digits == 8 && !text.length) {
        int packed = parts[0].value;
        *date = (written_date){.parts = {{packed / 10000, 4}, {packed / 100 % 100, 2}, {packed % 100, 2}}};
        return parts[0].value >= FIRST_YEAR && parts[0].value <= LAST_YEAR;
    }
    char marks[2] = {0};
    bool spaced = false;
    for (int i = 1; i < 3; i++) {
        if (text.length && text.start[0] && strchr("-/.,", text.start[0])) {
            marks[i - 1] = text.start[0];
            text = span_after(text, 1);
        }
        spaced |= mc_take_prefix(&text, " ");
        if (!take_part(&text, &parts[i]))
            return false;
    }
    /* Without a month's name, "1 2 3" and "0.5 1" are lists. */
    bool named = !parts[0].digits || !parts[1].digits;
    return !text.length && (named || (!spaced && marks[0] && marks[0] == marks[1] && marks[0] != ','));
}

bool mc_looks_like_date(span text) {
    written_date date;
    return split_date(text, &date) || (span_has(text, ':') && span_has(text, '-'));
}

static bool day_of(date_part year, date_part month, date_part day_of_month, int *day) {
    if ((year.digits != 2 && year.digits != 4) || month.digits > 2 || day_of_month.digits < 1 ||
        day_of_month.digits > 2)
        return false;
    int full_year = year.digits == 2 ? 2000 + year.value : year.value;
    struct tm date = {.tm_year = full_year - 1900, .tm_mon = month.value - 1, .tm_mday = day_of_month.value};
    *day = (int)(timegm(&date) / SECONDS_A_DAY);
    /* timegm carries 30 February into March. */
    return full_year >= FIRST_YEAR && full_year <= LAST_YEAR && date.tm_mon == month.value - 1 &&
           date.tm_mday == day_of_month.value;
}

date_readings mc_list_date_readings(span text, bool dots_have_any_order) {
    static const struct {
        int year, month, day;
    } positions[DATE_ORDER_COUNT] = {{2, 1, 0}, {2, 0, 1}, {0, 1, 2}};
    written_date date;
    date_readings readings = {0};
    if (!split_date(text, &date))
        return readings;
    const date_part *parts = date.parts;
    /* By convention 04.01.27 and 4-Jan-27 start with the day. */
    const unsigned fixed_order = parts[0].digits == 4                                        ? DATE_YMD
                                 : !parts[0].digits                                          ? DATE_MDY
                                 : !parts[1].digits || (date.dotted && !dots_have_any_order) ? DATE_DMY
                                                                                             : 0;
    for (int i = 0; i < DATE_ORDER_COUNT; i++)
        if ((!fixed_order || fixed_order == 1U << i) &&
            day_of(parts[positions[i].year], parts[positions[i].month], parts[positions[i].day],
                   &readings.days[i]))
            readings.orders |= 1U << i;
    return fixed_order && readings.orders ? mc_fixed_date(readings.days[__builtin_ctz(fixed_order)])
                                          : readings;
}

bool mc_select_day(date_readings date, unsigned orders, int *day) {
    orders &= date.orders;
    if (!orders)
        return false;
    const int first = date.days[__builtin_ctz(orders)];
    for (int i = 0; i < DATE_ORDER_COUNT; i++)
        if (orders >> i & 1 && date.days[i] != first)
            return false;
    *day = first;
    return true;
}

unsigned mc_compare_dates(date_readings earlier, date_readings later, int min_days) {
    unsigned orders = 0;
    for (int i = 0; i < DATE_ORDER_COUNT; i++)
        orders |= (unsigned)(later.days[i] - earlier.days[i] >= min_days) << i;
    return orders & earlier.orders & later.orders;
}

const char *mc_parse_date(span text, int *day) {
    const date_readings readings = mc_list_date_readings(text, false);
    if (mc_select_day(readings, DATE_ANY, day))
        return nullptr;
    if (readings.orders)
        return "is ambiguous: the order of its day and month is not known; write it as YYYY-MM-DD, or give "
               "--date-order dmy, mdy or ymd";
    if (split_date(text, &(written_date){0}))
        return "is no day of the calendar from 1900 to 2299";
    return span_has(text, ':') ? "is not a date; write it as YYYY-MM-DD, with no time of day"
                               : "is not a date; write it as YYYY-MM-DD";
}

bool mc_convert_serial_date(double serial, int *day) {
    if (!(serial >= MIN_SERIAL && serial <= MAX_SERIAL) || serial != floor(serial))
        return false;
    *day = (int)serial - SERIAL_OF_EPOCH;
    return true;
}

phrase mc_format_date(int day) {
    const time_t seconds = (time_t)day * SECONDS_A_DAY;
    struct tm date;
    phrase formatted;
    (void)strftime(formatted.text, sizeof formatted.text, "%Y-%m-%d", gmtime_r(&seconds, &date));
    return formatted;
}
