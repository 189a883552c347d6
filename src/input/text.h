/* Pieces of users' text: trimming, splitting, matching names and quoting in messages. */
#ifndef GPUMC_INPUT_TEXT_H
#define GPUMC_INPUT_TEXT_H

#include <stddef.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Text that need not end with a NUL. */
typedef struct {
    const char *start;
    size_t length;
} span;

static inline span span_of(const char *text) {
    return (span){text, strlen(text)};
}

static inline span span_after(span text, size_t skipped) {
    return (span){text.start + skipped, text.length - skipped};
}

static inline bool span_has(span text, char wanted) {
    return memchr(text.start, wanted, text.length) != nullptr;
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline int lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : (unsigned char)c;
}

/* Remove `part` from one end of `text`, if it is there. */
bool mc_take_prefix(span *text, const char *part);
bool mc_take_suffix(span *text, const char *part);

/* Without spaces at its ends, no-break and zero-width ones included. */
span mc_trim(span text);

/* The trimmed text up to `separator`. `rest->start` becomes nullptr once the last field is taken. */
bool mc_next_field(span *rest, char separator, span *field);

/* The next item of a list such as "1 2", "1, 2", "1;2" or "[1, 2]". */
bool mc_next_item(span *rest, span *item);

/* Equal but for letter case, spaces, hyphens and underscores. */
bool mc_same_name(span text, const char *name);

/* Whether `name` is among the comma-separated `names`, which may be nullptr. */
bool mc_name_listed(const char *names, const char *name);

/* Names at the start of each entry of a table. A nullptr name is passed over. */
typedef struct {
    const void *entries;
    size_t count, entry_size;
} name_table;

#define NAMES_OF(array) ((name_table){array, COUNT_OF(array), sizeof((array)[0])})

/* The entry's index, or -1. */
int mc_find_name(span text, name_table table);

/* The index of the name that `text` most likely misspells, abbreviates or extends; -1 if none is near. */
int mc_find_nearest_name(span text, name_table table);

/* That name, or "". */
const char *mc_nearest_name(span text, name_table table);

/* Returned by value, so that `.text` can be an argument of a message. */
typedef struct {
    char text[400];
} phrase;

/* Short, on one line and free of control characters. */
phrase mc_excerpt(span text);

/* The nearest name after `prefix`, or "" if none is near. */
phrase mc_suggest_name(const char *prefix, span text, name_table table);

/* Such as "'cal' is not known; the nearest is call, among call, put". */
phrase mc_unknown_choice(span text, name_table table);

/* 1 for yes or true, 0 for no or false, else -1. */
int mc_parse_switch(span text);

#endif
