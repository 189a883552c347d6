#include "text.h"
#include "messages.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { NOT_UTF8 = -1 };
static const char REPLACEMENT[] = "\xEF\xBF\xBD";

/* Steps over one character, or over one byte if there is no valid character here. */
static int32_t next_character(const char **cursor) {
    static const int32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*cursor)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return NOT_UTF8;
    int more = 1 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    int32_t code = bytes[0] & (0x3F >> more);
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return NOT_UTF8;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    if (code < smallest[more] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        return NOT_UTF8;
    *cursor += more;
    return code;
}

static bool is_unprintable(int32_t code) {
    bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || reorders || code == 0xFFFE || code == 0xFFFF;
}

static char *replaced(const char *text, bool printable) {
    char *copy = allocated(malloc(strlen(text) * strlen(REPLACEMENT) + 1)), *end = copy;
    while (*text) {
        const char *start = text;
        int32_t code = next_character(&text);
        if (printable && code == '\t')
            *end++ = ' ';
        else if (code == NOT_UTF8 || (printable && is_unprintable(code)))
            end = stpcpy(end, REPLACEMENT);
        else
            end = mempcpy(end, start, (size_t)(text - start));
    }
    *end = '\0';
    return copy;
}

char *text_valid(const char *text) {
    return replaced(text, false);
}

char *text_printable(const char *text) {
    return replaced(text, true);
}

size_t text_width(const char *text) {
    size_t width = 0;
    while (*text) {
        int columns = wcwidth(next_character(&text));
        width += columns < 0 ? 1 : (size_t)columns;
    }
    return width;
}

char *text_next_item(char **rest) {
    char *item = strsep(rest, ",");
    if (!item)
        return nullptr;
    item += strspn(item, " \t");
    for (size_t end = strlen(item); end && strchr(" \t", item[end - 1]); end--)
        item[end - 1] = '\0';
    return item;
}
