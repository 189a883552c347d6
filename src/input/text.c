#include "input/text.h"

#include <gpumc/gpumc.h>
#include <limits.h>
#include <stdio.h>

enum { LONGEST_EXCERPT = 60, LONGEST_COMPARED = 40, MIN_AFFIX_LENGTH = 3, MIN_LENGTH_FOR_TWO_EDITS = 7 };

bool mc_take_prefix(span *text, const char *part) {
    size_t length = strlen(part);
    if (text->length < length || memcmp(text->start, part, length) != 0)
        return false;
    *text = span_after(*text, length);
    return true;
}

bool mc_take_suffix(span *text, const char *part) {
    size_t length = strlen(part);
    if (text->length < length || memcmp(text->start + text->length - length, part, length) != 0)
        return false;
    text->length -= length;
    return true;
}

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool may_be_padding(char c) {
    return (unsigned char)c <= ' ' || (unsigned char)c > '~';
}

static bool take_padding(span *text, bool (*take)(span *, const char *)) {
    static const char *const spaces[] = {" ", "\t", "\r", "\n", "\u00a0", "\u202f", "\u200b", "\ufeff"};
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        if (take(text, spaces[i]))
            return true;
    return false;
}

span mc_trim(span text) {
    while (text.length && may_be_padding(text.start[0]) && take_padding(&text, mc_take_prefix))
        continue;
    while (text.length && may_be_padding(text.start[text.length - 1]) && take_padding(&text, mc_take_suffix))
        continue;
    return text;
}

bool mc_next_field(span *rest, char separator, span *field) {
    if (!rest->start)
        return false;
    const char *end = memchr(rest->start, separator, rest->length);
    size_t length = end ? (size_t)(end - rest->start) : rest->length;
    *field = mc_trim((span){rest->start, length});
    *rest = end ? span_after(*rest, length + 1) : (span){nullptr, 0};
    return true;
}

static bool separates_items(span text, size_t at) {
    char c = text.start[at];
    bool is_last = at + 1 == text.length;
    if (c == ',')
        return is_last || is_space(text.start[at + 1]);
    if (is_space(c))
        return is_last || text.start[at + 1] != '%';
    return c == ';' || c == '[' || c == ']';
}

bool mc_next_item(span *rest, span *item) {
    size_t first = 0;
    while (first < rest->length && separates_items(*rest, first))
        first++;
    size_t end = first;
    while (end < rest->length && !separates_items(*rest, end))
        end++;
    *item = (span){rest->start + first, end - first};
    *rest = span_after(*rest, end);
    return end > first;
}

static bool joins_words(char c) {
    return c == '_' || c == '-' || c == ' ';
}

bool mc_same_name(span text, const char *name) {
    for (size_t at = 0;; at++, name++) {
        while (at < text.length && joins_words(text.start[at]))
            at++;
        while (joins_words(*name))
            name++;
        if (at == text.length || !*name)
            return at == text.length && !*name;
        if (lower_case(text.start[at]) != lower_case(*name))
            return false;
    }
}

bool mc_name_listed(const char *names, const char *name) {
    if (!names)
        return false;
    for (span rest = span_of(names), field; mc_next_field(&rest, ',', &field);)
        if (mc_same_name(field, name))
            return true;
    return false;
}

static const char *name_at(name_table table, size_t index) {
    return *(const char *const *)((const char *)table.entries + index * table.entry_size);
}

int mc_find_name(span text, name_table table) {
    if (!text.length)
        return -1;
    int initial = lower_case(text.start[0]);
    for (size_t i = 0; i < table.count; i++) {
        const char *name = name_at(table, i);
        if (name && lower_case(name[0]) == initial && mc_same_name(text, name))
            return (int)i;
    }
    return -1;
}

static int least(int a, int b) {
    return a < b ? a : b;
}

/* A name as mc_same_name compares it. */
typedef struct {
    char letters[LONGEST_COMPARED];
    int length;
} folded_name;

static folded_name fold_name(span text) {
    folded_name folded = {0};
    for (size_t i = 0; i < text.length && folded.length < LONGEST_COMPARED; i++)
        if (!joins_words(text.start[i]))
            folded.letters[folded.length++] = (char)lower_case(text.start[i]);
    return folded;
}

/* The Damerau-Levenshtein distance. */
static int count_edits(const folded_name *a, const folded_name *b) {
    int costs[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (int j = 0; j <= b->length; j++)
        costs[0][j] = j;
    for (int i = 1; i <= a->length; i++) {
        costs[i][0] = i;
        for (int j = 1; j <= b->length; j++) {
            costs[i][j] = least(least(costs[i - 1][j], costs[i][j - 1]) + 1,
                                costs[i - 1][j - 1] + (a->letters[i - 1] != b->letters[j - 1]));
            if (i > 1 && j > 1 && a->letters[i - 1] == b->letters[j - 2] &&
                a->letters[i - 2] == b->letters[j - 1])
                costs[i][j] = least(costs[i][j], costs[i - 2][j - 2] + 1);
        }
    }
    return costs[a->length][b->length];
}

/* As in "interest_rate" and "rate". */
static bool ends_with_word(span text, const char *name) {
    for (size_t i = 0; i < text.length; i++)
        if (joins_words(text.start[i]) && mc_same_name(span_after(text, i), name))
            return true;
    return false;
}

/* Lower is nearer, and INT_MAX is not near. An affix ranks between one edit and two. */
static int score_name(span text, const char *name) {
    const folded_name a = fold_name(text), b = fold_name(span_of(name));
    const int edits = count_edits(&a, &b), shorter = least(a.length, b.length),
              longer = a.length + b.length - shorter;
    if (edits <= (longer >= MIN_AFFIX_LENGTH))
        return edits;
    if ((shorter >= MIN_AFFIX_LENGTH && memcmp(a.letters, b.letters, (size_t)shorter) == 0) ||
        ends_with_word(text, name) || (shorter && ends_with_word(span_of(name), mc_excerpt(text).text)))
        return edits;
    return edits == 2 && longer >= MIN_LENGTH_FOR_TWO_EDITS ? LONGEST_COMPARED + 1 : INT_MAX;
}

int mc_find_nearest_name(span text, name_table table) {
    int nearest = -1, best = INT_MAX;
    for (size_t i = 0; i < table.count && text.length <= LONGEST_EXCERPT; i++) {
        const char *name = name_at(table, i);
        const int score = name ? score_name(text, name) : INT_MAX;
        if (score < best) {
            best = score;
            nearest = (int)i;
        }
    }
    return nearest;
}

int gpumc_find_nearest_name(const char *text, const char *const *names, size_t count) {
    return text && names ? mc_find_nearest_name(span_of(text), (name_table){names, count, sizeof *names})
                         : -1;
}

const char *mc_nearest_name(span text, name_table table) {
    const int index = mc_find_nearest_name(text, table);
    return index < 0 ? "" : name_at(table, (size_t)index);
}

phrase mc_suggest_name(const char *prefix, span text, name_table table) {
    phrase suggestion = {""};
    const char *nearest = mc_nearest_name(text, table);
    if (*nearest)
        (void)snprintf(suggestion.text, sizeof suggestion.text, "%s%s", prefix, nearest);
    return suggestion;
}

phrase mc_excerpt(span text) {
    phrase excerpt = {""};
    size_t length = text.length;
    if (length > LONGEST_EXCERPT) {
        length = LONGEST_EXCERPT;
        while (length && (text.start[length] & 0xC0) == 0x80) /* keep characters whole */
            length--;
        memcpy(excerpt.text + length, "...", sizeof "...");
    }
    memcpy(excerpt.text, text.start, length);
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)excerpt.text[i] < ' ' || excerpt.text[i] == '\x7f')
            excerpt.text[i] = ' ';
    return excerpt;
}

phrase mc_unknown_choice(span text, name_table table) {
    phrase message;
    const char *nearest = mc_nearest_name(text, table);
    (void)snprintf(message.text, sizeof message.text,
                   *nearest ? "'%.64s' is not known; the nearest is %s, among"
                            : "'%.64s' is not known; %sthe choices are",
                   mc_excerpt(text).text, nearest);
    const char *separator = " ";
    for (size_t i = 0; i < table.count; i++) {
        if (!name_at(table, i))
            continue;
        size_t used = strlen(message.text);
        (void)snprintf(message.text + used, sizeof message.text - used, "%s%s", separator, name_at(table, i));
        separator = ", ";
    }
    return message;
}

int mc_parse_switch(span text) {
    static const char *const answers[] = {"no", "yes", "false", "true", "0", "1", "n", "y", "0.0", "1.0"};
    int index = mc_find_name(text, NAMES_OF(answers));
    return index < 0 ? -1 : index % 2;
}
