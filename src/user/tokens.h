/* Splits C source into tokens, as far as finding names and numbers needs. */
#ifndef GPUMC_USER_TOKENS_H
#define GPUMC_USER_TOKENS_H

#include "input/text.h"

typedef enum { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_OTHER } token_kind;

typedef struct {
    token_kind kind;
    span text;
    int line;
} token;

/* The one before the first token of a text that ends with a NUL. */
static inline token tokens_of(const char *source) {
    return (token){TOKEN_OTHER, {source, 0}, 1};
}

/* Passes over spaces and comments. A string is one token, and so is each character of punctuation. */
token mc_token_after(token last);

/* The name in the next definition of a function, or the end. `last` must lie outside any braces. */
token mc_function_after(token last);

static inline bool token_is(token one, const char *text) {
    return one.text.length == strlen(text) && memcmp(one.text.start, text, one.text.length) == 0;
}

#endif
