#include "user/tokens.h"

static bool is_in_name(char c) {
    return is_digit(c) || c == '_' || (lower_case(c) >= 'a' && lower_case(c) <= 'z');
}

static const char *after_blanks(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n\f\v");
        if (strncmp(at, "//", 2) == 0)
            at += strcspn(at, "\n");
        else if (strncmp(at, "/*", 2) == 0 && strstr(at + 2, "*/"))
            at = strstr(at + 2, "*/") + 2;
        else
            return at;
    }
}

static const char *after_number(const char *at) {
    while (is_in_name(*at) || *at == '.' || ((*at == '+' || *at == '-') && strchr("eEpP", at[-1])))
        at++;
    return at;
}

static const char *after_quoted(const char *at) {
    const char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += *at == '\\' && at[1] ? 2 : 1;
    return *at == quote ? at + 1 : at;
}

token mc_token_after(token last) {
    const char *start = after_blanks(last.text.start + last.text.length), *end = start;
    token next = {.kind = TOKEN_OTHER, .line = last.line};
    for (const char *at = last.text.start; at < start; at++)
        next.line += *at == '\n';
    if (!*start) {
        next.kind = TOKEN_END;
    } else if (is_digit(*start) || (*start == '.' && is_digit(start[1]))) {
        next.kind = TOKEN_NUMBER;
        end = after_number(start);
    } else if (is_in_name(*start)) {
        next.kind = TOKEN_NAME;
        while (is_in_name(*end))
            end++;
    } else {
        end = *start == '"' || *start == '\'' ? after_quoted(start) : start + 1;
    }
    next.text = (span){start, (size_t)(end - start)};
    return next;
}

static bool starts_definition(token name) {
    token at = mc_token_after(name);
    if (name.kind != TOKEN_NAME || !token_is(at, "("))
        return false;
    for (int depth = 1; depth > 0 && at.kind != TOKEN_END;) {
        at = mc_token_after(at);
        depth += token_is(at, "(") - token_is(at, ")");
    }
    return token_is(mc_token_after(at), "{");
}

token mc_function_after(token last) {
    int braces = 0, brackets = 0, directive_line = 0;
    token at = mc_token_after(last);
    for (; at.kind != TOKEN_END; at = mc_token_after(at)) {
        if (token_is(at, "#") || (at.line == directive_line && token_is(at, "\\")))
            directive_line = at.line + token_is(at, "\\");
        if (at.line <= directive_line)
            continue;
        if (braces == 0 && brackets == 0 && starts_definition(at))
            break;
        braces += token_is(at, "{") - token_is(at, "}");
        brackets += token_is(at, "(") - token_is(at, ")");
    }
    return at;
}
