#include "user/translate.h"

enum { MAX_DEPTH = 64 };

typedef enum {
    PARENTHESIS,
    LITERAL_TYPE, /* of a compound literal */
    SUBSCRIPT,
    BLOCK,
    FUNCTION_BODY,
    ENUMERATORS,
    MEMBER_NAME, /* a designated initializer, before an item's = */
    MEMBER_VALUE
} scope_kind;

typedef struct {
    FILE *out;
    const char *text, *written_end;
    bool is_single, for_gpu;
    token previous[2]; /* the nearer first */
    scope_kind scopes[MAX_DEPTH];
    size_t depth;
    int directive_line;
    span enum_specifier; /* typedef, static or const, moved to after the enumerators */
} translator;

/* Each of the `words` has a space before and after it. */
static bool is_listed(span name, const char *words) {
    for (const char *word = words + 1; *word; word += strcspn(word, " ") + 1)
        if (strcspn(word, " ") == name.length && memcmp(word, name.start, name.length) == 0)
            return true;
    return false;
}

bool mc_is_cpp_keyword(span name) {
    return is_listed(name,
                     " and and_eq asm bitand bitor catch char16_t char32_t char8_t class co_await co_return "
                     "co_yield compl concept const_cast consteval constexpr constinit decltype delete "
                     "dynamic_cast explicit export friend mutable namespace new noexcept not not_eq nullptr "
                     "operator or or_eq private protected public reinterpret_cast requires static_cast "
                     "template this thread_local throw try typeid typename typeof using virtual xor xor_eq ");
}

void mc_write_identifier(FILE *out, span name) {
    (void)fprintf(out, "%s%.*s", mc_is_cpp_keyword(name) ? "own_" : "", (int)name.length, name.start);
}

static token peek(token at, int count) {
    while (count-- > 0)
        at = mc_token_after(at);
    return at;
}

static token find_closing(token opening) {
    token at = opening;
    for (int depth = 1; depth > 0 && at.kind != TOKEN_END;) {
        at = mc_token_after(at);
        depth += is_listed(at.text, " ( [ { ") - is_listed(at.text, " ) ] } ");
    }
    return at;
}

/* Writes `replacement` instead of the tokens from `first` to `last`, and keeps their line breaks. */
static token replace_range(translator *t, token first, token last, const char *replacement) {
    (void)fprintf(t->out, "%.*s%s", (int)(first.text.start - t->written_end), t->written_end, replacement);
    for (int line = first.line; line < last.line; line++)
        (void)fputs("\\\n", t->out);
    t->written_end = last.text.start + last.text.length;
    return last;
}

static token replace(translator *t, token at, const char *replacement) {
    return replace_range(t, at, at, replacement);
}

static token insert_before(translator *t, token at, const char *insertion) {
    replace(t, at, insertion);
    t->written_end = at.text.start;
    return at;
}

static token refuse_on_gpu(translator *t, token at, const char *construct) {
    insert_before(t, at, "");
    if (t->for_gpu)
        (void)fprintf(t->out, " _Pragma(\"GCC error \\\"GPUs lack %s; or run with --device cpu\\\"\") ",
                      construct);
    return at;
}

static scope_kind *get_scope(translator *t) {
    return &t->scopes[t->depth < MAX_DEPTH ? t->depth : MAX_DEPTH - 1];
}

static void open_scope(translator *t, scope_kind kind) {
    t->depth++;
    *get_scope(t) = kind;
}

static bool is_double_constant(span number) {
    const bool hexadecimal = number.length > 1 && lower_case(number.start[1]) == 'x';
    const char last = number.start[number.length - 1];
    return !hexadecimal && (is_digit(last) || last == '.') && strcspn(number.start, ".eE") < number.length;
}

static bool is_asset_count(token at) {
    return token_is(at, "now") && token_is(peek(at, 1), ".") && token_is(peek(at, 2), "assets");
}

/* Whether the file may change a variable called `name` after its declaration, or take its address. */
static bool is_modified(const char *text, span name) {
    token previous = tokens_of(text), earlier = previous;
    for (token at = mc_token_after(previous); at.kind != TOKEN_END;
         earlier = previous, previous = at, at = mc_token_after(at)) {
        if (at.text.length != name.length || memcmp(at.text.start, name.start, name.length) != 0)
            continue;
        const char *next = mc_token_after(at).text.start;
        if (token_is(previous, "&") ||
            (is_listed(previous.text, " + - ") && is_listed(earlier.text, " + - ")) ||
            (next[0] == '=' && next[1] != '=' && !token_is(previous, "int")) ||
            (next[0] && strchr("+-*/%&|^", next[0]) && next[1] == '=') ||
            (next[0] && strchr("+-<>", next[0]) && next[1] == next[0]))
            return true;
    }
    return false;
}

/* `int n = 3;` and `int n = now.assets;` become enumerators, so that an array of n has a fixed length. */
static bool translate_integer_constant(translator *t, token *at) {
    token type = *at;
    for (int i = 0; i < 2 && is_listed(type.text, " static const "); i++)
        type = mc_token_after(type);
    if (!token_is(type, "int") ||
        !(is_listed(t->previous[0].text, " ; { } ) ") || t->previous[0].line < at->line))
        return false;
    const token name = peek(type, 1), value = peek(type, 3), end = peek(value, is_asset_count(value) ? 3 : 1);
    const bool is_length = value.kind == TOKEN_NUMBER && value.text.start[0] != '0' &&
                           strspn(value.text.start, "0123456789") == value.text.length;
    char subscript[80];
    (void)snprintf(subscript, sizeof subscript, "[%.*s", (int)name.text.length, name.text.start);
    if (!token_is(peek(type, 2), "=") || !token_is(end, ";") || !(is_length || is_asset_count(value)) ||
        *get_scope(t) == PARENTHESIS || !strstr(t->text, subscript) || is_modified(t->text, name.text))
        return false;
    const span number = is_length ? value.text : span_of("USER_ASSETS");
    *at = replace_range(t, *at, end, "enum { ");
    mc_write_identifier(t->out, name.text);
    (void)fprintf(t->out, " = %.*s };", (int)number.length, number.start);
    return true;
}

static bool starts_enum_definition(token at) {
    return token_is(at, "enum") && (token_is(peek(at, 1), "{") || token_is(peek(at, 2), "{"));
}

/* Enum types become int, since C++ neither increments them nor converts to them. */
static token translate_name(translator *t, token at) {
    static const char *const cpp_spellings[][2] = {{"restrict", "__restrict__"},
                                                   {"register", ""},
                                                   {"auto", ""},
                                                   {"_Noreturn", ""},
                                                   {"_Bool", "bool"},
                                                   {"_Alignas", "alignas"},
                                                   {"_Alignof", "alignof"},
                                                   {"_Static_assert", "static_assert"}};
    if (translate_integer_constant(t, &at))
        return at;
    if (mc_is_cpp_keyword(at.text))
        return insert_before(t, at, "own_");
    if (is_asset_count(at) && token_is(t->previous[0], "["))
        return replace_range(t, at, peek(at, 2), "USER_ASSETS");
    if (is_listed(at.text, " typedef static const ") && starts_enum_definition(peek(at, 1))) {
        t->enum_specifier = at.text;
        return replace(t, at, "");
    }
    if (token_is(at, "enum") && !starts_enum_definition(at))
        return replace_range(t, at, peek(at, 1), "int");
    if (is_listed(at.text, " _Generic _Complex _Atomic _Thread_local __typeof__ __typeof __auto_type "))
        return refuse_on_gpu(t, at, "this keyword");
    if (token_is(at, "void") && token_is(peek(at, 1), "*"))
        return refuse_on_gpu(t, at, "conversions from void *; use a typed pointer");
    for (size_t i = 0; t->for_gpu && i < COUNT_OF(cpp_spellings); i++)
        if (token_is(at, cpp_spellings[i][0]))
            return replace(t, at, cpp_spellings[i][1]);
    return at;
}

/* (T){...} becomes a temporary, which in C++ lasts only to the end of its expression. */
static token open_parenthesis(translator *t, token at) {
    const token previous = t->previous[0], type_start = peek(at, 1);
    const bool follows_operand =
        token_is(previous, ")") || (previous.kind == TOKEN_NAME && !token_is(previous, "return") &&
                                    !(token_is(t->previous[1], "define") && at.text.start[-1] == ' '));
    const bool is_argument =
        *get_scope(t) == PARENTHESIS && is_listed(previous.text, " ( , ") && !token_is(t->previous[1], "=");
    open_scope(t, PARENTHESIS);
    if (token_is(type_start, "{"))
        return refuse_on_gpu(t, at, "statement expressions");
    if (follows_operand || type_start.kind != TOKEN_NAME || t->depth >= MAX_DEPTH)
        return at;
    const token closing = find_closing(at), brace = peek(closing, 1);
    if (!token_is(brace, "{"))
        return at;
    const bool is_array = memchr(at.text.start, '[', (size_t)(closing.text.start - at.text.start));
    if ((token_is(previous, "&") && !token_is(t->previous[1], "&")) ||
        (is_array && !is_argument && !token_is(peek(find_closing(brace), 1), "[")))
        return refuse_on_gpu(t, at, "pointers to compound literals; declare a variable");
    if (!t->for_gpu || token_is(peek(brace, 1), "."))
        return at;
    *get_scope(t) = LITERAL_TYPE;
    return replace(t, at, " user_type<");
}

static token open_subscript(translator *t, token at) {
    const bool is_parameter = t->depth == 1 && *get_scope(t) == PARENTHESIS && at.line > t->directive_line &&
                              t->previous[0].kind == TOKEN_NAME && t->previous[1].kind == TOKEN_NAME &&
                              !token_is(t->previous[1], "sizeof");
    if (is_parameter) /* its length, as in [n] or [static 3], is no part of its type */
        return replace_range(t, at, find_closing(at), "[]");
    open_scope(t, SUBSCRIPT);
    return is_listed(t->previous[0].text, " { , ")
               ? refuse_on_gpu(t, at, "array designators; list the values in order")
               : at;
}

/* {.a = 1, .b = 2} becomes a lambda that assigns the members. */
static token open_brace(translator *t, token at) {
    if (token_is(peek(at, 1), ".")) {
        const bool is_local = (t->depth > 0 && t->scopes[1] == FUNCTION_BODY) || at.line <= t->directive_line;
        open_scope(t, MEMBER_NAME);
        if (!t->for_gpu)
            return at;
        replace(t, at, "");
        (void)fprintf(t->out, "user_initialize([%s](auto &own_target) { user_assign(own_target",
                      is_local ? "&" : "");
    } else if (token_is(t->previous[0], "enum") || token_is(t->previous[1], "enum")) {
        open_scope(t, ENUMERATORS);
    } else {
        open_scope(t, token_is(t->previous[0], ")") ? FUNCTION_BODY : BLOCK);
    }
    return at;
}

static token close_scope(translator *t, token at) {
    const scope_kind kind = *get_scope(t);
    t->depth -= t->depth > 0;
    if (kind == LITERAL_TYPE)
        return replace(t, at, ">");
    if (kind == MEMBER_VALUE && t->for_gpu)
        return replace(t, at, "); })");
    if (kind == ENUMERATORS && !token_is(peek(at, 1), ";")) {
        replace(t, at, "}; ");
        (void)fprintf(t->out, "%.*s int ", (int)t->enum_specifier.length, t->enum_specifier.start);
    }
    if (kind == ENUMERATORS)
        t->enum_specifier = span_of("");
    return at;
}

static token translate_comma(translator *t, token at) {
    const token next = peek(at, 1);
    const bool is_designated = *get_scope(t) == MEMBER_VALUE;
    if (is_designated && token_is(next, "}"))
        return replace(t, at, "");
    if (is_designated != (token_is(next, ".") && next.text.start[1] != '.'))
        return refuse_on_gpu(t, at, "initializers that designate only some members");
    if (!is_designated)
        return at;
    *get_scope(t) = MEMBER_NAME;
    return t->for_gpu ? replace(t, at, "); user_assign(own_target") : at;
}

/* Returns the last token that it has dealt with. */
static token translate_token(translator *t, token at) {
    if (at.kind == TOKEN_NAME)
        return translate_name(t, at);
    /* In single precision constants become floats, or each 0.5 would drag its expression into double. */
    if (at.kind == TOKEN_NUMBER && t->is_single && is_double_constant(at.text))
        insert_before(t, (token){.text = {at.text.start + at.text.length, 0}}, "F");
    switch (at.text.start[0]) {
    case '#':
        t->directive_line = at.line;
        return token_is(peek(at, 1), "include") ? replace_range(t, at, peek(at, 6), "") : at; /* <math.h> */
    case '\\':
        t->directive_line += at.line == t->directive_line;
        return at;
    case '(':
        return open_parenthesis(t, at);
    case '[':
        return open_subscript(t, at);
    case '{':
        return open_brace(t, at);
    case ')':
    case ']':
    case '}':
        return close_scope(t, at);
    case ',':
        return translate_comma(t, at);
    case '=':
        if (*get_scope(t) != MEMBER_NAME)
            return at;
        *get_scope(t) = MEMBER_VALUE;
        return t->for_gpu ? replace(t, at, ",") : at;
    case '?':
        return token_is(peek(at, 1), ":") ? refuse_on_gpu(t, at, "?: without a middle operand") : at;
    default:
        return token_is(t->previous[1], "case") && strncmp(at.text.start, "...", 3) == 0
                   ? refuse_on_gpu(t, at, "case ranges")
                   : at;
    }
}

void mc_write_translated(FILE *out, const char *text, bool is_single, bool for_gpu) {
    const token start = {TOKEN_OTHER, {text, 0}, 0};
    translator t = {.out = out,
                    .text = text,
                    .written_end = text,
                    .is_single = is_single,
                    .for_gpu = for_gpu,
                    .previous = {start, start},
                    .scopes = {BLOCK},
                    .enum_specifier = span_of("")};
    for (token at = mc_token_after(tokens_of(text)); at.kind != TOKEN_END; at = mc_token_after(at)) {
        at = translate_token(&t, at);
        t.previous[1] = t.previous[0];
        t.previous[0] = at;
    }
    (void)fprintf(out, "%s\n\n", t.written_end);
}
