/* Dates as people and spreadsheets write them. A day is counted from 1970-01-01. */
#ifndef GPUMC_INPUT_DATES_H
#define GPUMC_INPUT_DATES_H

#include "input/text.h"

/* Whether `text` has the parts of a date, be it a real day or not. */
bool mc_looks_like_date(span text);

/* Bits for the orders of a numeric date's parts. */
typedef enum { DATE_DMY = 1, DATE_MDY = 2, DATE_YMD = 4, DATE_ANY = 7 } date_order;
enum { DATE_ORDER_COUNT = 3 };
extern const char *const mc_date_order_names[DATE_ORDER_COUNT];

/* The days that a text can mean. One whose form fixes the order, such as 2027-01-15, has its day in all. */
typedef struct {
    unsigned orders;            /* in which it is a calendar day; 0 if it is no date */
    int days[DATE_ORDER_COUNT]; /* by the index of the order's bit */
} date_readings;

/* A date with dots starts with the day, unless `dots_have_any_order`. */
date_readings mc_list_date_readings(span text, bool dots_have_any_order);

static inline date_readings mc_fixed_date(int day) {
    return (date_readings){DATE_ANY, {day, day, day}};
}

/* False unless the readings in `orders` are all one day. */
bool mc_select_day(date_readings date, unsigned orders, int *day);

/* The orders in which `later` is at least `min_days` after `earlier`. */
unsigned mc_compare_dates(date_readings earlier, date_readings later, int min_days);

/* A condition that holds in no order says nothing about the order. */
static inline void mc_narrow_date_orders(unsigned *orders, unsigned satisfying) {
    if (satisfying)
        *orders &= satisfying;
}

/* nullptr, or else what is wrong, worded to follow the quoted text. It must mean only one day. */
const char *mc_parse_date(span text, int *day);

/* False unless `serial` is a spreadsheet's number for a day from 1954 on, and so above any time or count. */
bool mc_convert_serial_date(double serial, int *day);

/* YYYY-MM-DD. */
phrase mc_format_date(int day);

/* The serial number of 1970-01-01. */
enum { SERIAL_OF_EPOCH = 25569 };

/* Actual/365. */
static inline double years_between(int first_day, int last_day) {
    return (last_day - first_day) / 365.0;
}

#endif
