#include "input/currency.h"

#include "input/numbers.h"

/* One row per currency. The single bytes are the symbols as Excel saves them on Windows. */
static const char *const symbols[][3] = {{"$", "USD", "US$"},
                                         {"\u20ac", "EUR", "\x80"},
                                         {"\u00a3", "GBP", "\xA3"},
                                         {"\u00a5", "JPY", "\xA5"},
                                         {"CHF"},
                                         {"\u20b9", "INR"}};

bool mc_may_contain_currency(span text) {
    for (size_t i = 0; i < text.length; i++)
        if (text.start[i] == '$' || ((unsigned char)text.start[i] >= 'A' && lower_case(text.start[i]) != 'e'))
            return true;
    return false;
}

/* Returns the currency's bit, or 0 if `text` does not start with a symbol. */
static unsigned take_symbol(span *text) {
    for (size_t currency = 0; currency < COUNT_OF(symbols); currency++)
        for (size_t i = 0; i < COUNT_OF(symbols[0]) && symbols[currency][i]; i++)
            if (mc_take_prefix(text, symbols[currency][i]))
                return 1U << currency;
    return 0;
}

static bool take_space(span *text) {
    return mc_take_prefix(text, " ") || mc_take_no_break_space(text);
}

span mc_strip_currency(span text, char *output, unsigned *currencies) {
    size_t length = 0;
    while (text.length) {
        const bool follows_digit = length && is_digit(output[length - 1]);
        span rest = text;
        if (follows_digit)
            (void)take_space(&rest);
        unsigned currency = take_symbol(&rest);
        /* Removing a symbol between two digits would join two numbers. */
        if (follows_digit && rest.length && is_digit(rest.start[0]))
            currency = 0;
        if (!currency) {
            output[length++] = text.start[0];
            text = span_after(text, 1);
            continue;
        }
        *currencies |= currency;
        for (text = rest; !follows_digit && take_space(&text);)
            continue;
    }
    output[length] = '\0';
    return (span){output, length};
}
