#include "input/digit_groups.h"

#include "input/numbers.h"

enum { GROUP_DIGITS = 3, MAX_ITEM_BYTES = 64 };

/* Joining multiplies by 1000, so it moves a value closer to the expected one beyond a ratio of sqrt(1000). */
static constexpr double MIN_RATIO_TO_EXPECTED = 31.6;
/* With no expected magnitude, "4 450" is one number and "95 100" is a list. */
static constexpr double MIN_RATIO_TO_GROUP = 4;

static size_t count_leading_digits(span text, double *value) {
    size_t count = 0;
    for (*value = 0; count < text.length && is_digit(text.start[count]); count++)
        *value = 10 * *value + (text.start[count] - '0');
    return count;
}

/* The magnitude of an item that could be a number's first group; else 0. */
static double parse_first_group(span item) {
    if (strchr("-+(", item.start[0]))
        item = span_after(item, 1);
    double value;
    const size_t digit_count = count_leading_digits(item, &value);
    return digit_count == item.length && digit_count <= GROUP_DIGITS && item.start[0] != '0' ? value : 0;
}

span mc_join_digit_groups(span text, magnitudes expected, char *output, group_statistics *statistics) {
    *statistics = (group_statistics){0};
    size_t length = 0, item_count = 0;
    double head = 0; /* the value of the last item, if it can take another group */
    const char *previous_end = text.start;
    for (span item; mc_next_item(&text, &item); previous_end = item.start + item.length) {
        double group;
        const bool is_candidate = count_leading_digits(item, &group) == GROUP_DIGITS && head > 0 &&
                                  item.start == previous_end + 1 && *previous_end == ' ';
        const bool is_joined =
            is_candidate &&
            (item.start[0] == '0' || (expected.count ? head * MIN_RATIO_TO_EXPECTED <
                                                           expected.values[(item_count - 1) % expected.count]
                                                     : head >= 1000 || head * MIN_RATIO_TO_GROUP < group));
        statistics->candidate_count += is_candidate;
        if (is_joined) {
            statistics->joined_count++;
            statistics->is_locale_form |= item.start[0] == '0' || span_has(item, ',');
            head = item.length == GROUP_DIGITS ? 1000 * head + group : 0;
        } else {
            if (item_count++)
                output[length++] = ' ';
            head = parse_first_group(item);
        }
        memcpy(output + length, item.start, item.length);
        length += item.length;
    }
    output[length] = '\0';
    return (span){output, length};
}

bool mc_is_grouped_number(span item, magnitudes expected) {
    char spaced[MAX_ITEM_BYTES + 1] = "", joined[MAX_ITEM_BYTES + 1];
    if (item.length > MAX_ITEM_BYTES)
        return false;
    const bool has_spaces = mc_has_no_break_space(item);
    size_t length = 0;
    while (item.length) {
        const bool is_separator = has_spaces ? mc_take_no_break_space(&item) : mc_take_prefix(&item, ",");
        spaced[length++] = is_separator ? ' ' : item.start[0];
        item = span_after(item, !is_separator);
    }
    group_statistics statistics;
    return !span_has(mc_join_digit_groups((span){spaced, length}, expected, joined, &statistics), ' ');
}
