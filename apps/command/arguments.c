#include "arguments.h"
#include "messages.h"
#include "team.h"

#include <inttypes.h>
#include <math.h>
#include <popt.h>
#include <stdlib.h>
#include <string.h>

static setting *find(const arguments *given, const char *name) {
    for (size_t i = 0; i < given->count; i++)
        if (strcmp(given->settings[i].flag.about.name, name) == 0)
            return &given->settings[i];
    return nullptr;
}

const char *arguments_value(const arguments *given, const char *name) {
    const setting *found = find(given, name);
    return found ? found->value : nullptr;
}

int arguments_count(const arguments *given, const char *name, uint64_t most, uint64_t *count) {
    const setting *found = find(given, name);
    if (!found)
        return EXIT_SUCCESS;
    char *digits = allocated(calloc(strlen(found->value) + 1, 1)), *end = digits;
    for (const char *at = found->value; *at; at++)
        if (*at != '_')
            *end++ = *at;
    double number = strtod(digits, &end);
    bool fits = !*end && number >= 1 && number <= (double)most && number == floor(number);
    free(digits);
    if (!fits)
        return complain(EXIT_USAGE, "--%s: '%s' is not a whole number from 1 to %" PRIu64,
                        found->flag.spelling, found->value, most);
    *count = (uint64_t)number;
    return EXIT_SUCCESS;
}

const flag *arguments_first_column(const arguments *given) {
    for (size_t i = 0; i < given->count; i++)
        if (given->settings[i].flag.kind == FLAG_COLUMN)
            return &given->settings[i].flag;
    return nullptr;
}

static int record(arguments *given, const flag *which, const char *value) {
    setting *slot = find(given, which->about.name);
    if (slot && which->kind == FLAG_COLUMN)
        return complain(EXIT_USAGE, "--%s is given twice; a list is one quoted value, such as \"100 90\"",
                        which->spelling);
    if (!slot) {
        given->settings = allocated(realloc(given->settings, (given->count + 1) * sizeof *slot));
        slot = &given->settings[given->count++];
        *slot = (setting){.flag = *which};
    }
    free(slot->value);
    slot->value = allocated(strdup(value));
    return EXIT_SUCCESS;
}

/* nullptr if none is near. */
static const char *find_nearest_flag(const flag *flags, const char *word) {
    size_t count = 0;
    while (flags[count].about.name)
        count++;
    const char **spellings = (const char **)allocated(calloc(count + 1, sizeof *spellings));
    for (size_t i = 0; i < count; i++)
        spellings[i] = flags[i].spelling;
    const int index = gpumc_find_nearest_name(word, spellings, count);
    free((void *)spellings);
    return index < 0 ? nullptr : flags[index].spelling;
}

/* Every flag that is not a column, an option or the command's own comes here. */
static int take_other_flag(const command *self, const flag *flags, const char *word) {
    if (strchr("0123456789.", word[1]))
        return complain(EXIT_USAGE, "%s belongs to no flag; a list is one quoted value, such as \"1 %s\"",
                        word, word);
    const char *name = word + strspn(word, "-");
    char *bare = allocated(strndup(name, strcspn(name, "=")));
    const char *nearest = find_nearest_flag(flags, bare);
    complain(EXIT_USAGE, "unknown flag %.*s%s%s (see 'gpumc%c%s --help')", (int)strcspn(word, "="), word,
             nearest ? "; the nearest is --" : "", nearest ? nearest : "", command_joint(self), self->name);
    free(bare);
    return EXIT_USAGE;
}

static int take_operand(const command *self, arguments *given, const char *word) {
    if (!self->operand || given->operand)
        return complain(EXIT_USAGE, "unexpected '%s'%s", word,
                        self->operand ? "; give one book, and put quotes round a list" : "");
    given->operand = allocated(strdup(word));
    return EXIT_SUCCESS;
}

static int take_flag(arguments *given, const flag *which, const char *value) {
    if (!which->about.argument)
        return record(given, which, "true");
    /* popt takes whatever follows, which negative numbers need; another flag means a forgotten value. */
    if (!value || strncmp(value, "--", 2) == 0)
        return complain(EXIT_USAGE, "--%s needs a value", which->spelling);
    return record(given, which, value);
}

/* popt returns a flag's place in the list, counted from 1. */
static struct poptOption *popt_table(const flag *flags) {
    int count = 0;
    while (flags[count].about.name)
        count++;
    struct poptOption *table = allocated(calloc((size_t)count + 1, sizeof *table));
    for (int i = 0; i < count; i++)
        table[i] = (struct poptOption){.longName = flags[i].spelling,
                                       .shortName = strcmp(flags[i].spelling, "help") == 0 ? 'h' : '\0',
                                       .argInfo = flags[i].about.argument ? POPT_ARG_STRING : POPT_ARG_NONE,
                                       .val = i + 1};
    return table;
}

static bool names_flag(const char *word, const char *spelling) {
    return strncmp(word, "--", 2) == 0 && strcspn(word + 2, "=") == strlen(spelling) &&
           strncmp(word + 2, spelling, strlen(spelling)) == 0;
}

/* With a payoff file, any other flag may be one of its parameters, which the library alone knows. */
static flag *with_parameters(flag *flags, int argc, const char **argv, arguments *given) {
    bool has_file = false;
    for (int i = 1; i < argc; i++)
        has_file |= names_flag(argv[i], "payoff-file");
    given->parameter_names = allocated(calloc((size_t)argc, sizeof flags->spelling));
    for (int i = 1; has_file && i < argc; i++) {
        size_t count = 0;
        while (flags[count].about.name && !names_flag(argv[i], flags[count].spelling))
            count++;
        if (flags[count].about.name || strncmp(argv[i], "--", 2) != 0 || !argv[i][2])
            continue;
        flags = allocated(realloc(flags, (count + 2) * sizeof *flags));
        char *name = given->parameter_names + (size_t)i * sizeof flags->spelling;
        snprintf(name, sizeof flags->spelling, "%.*s", (int)strcspn(argv[i] + 2, "="), argv[i] + 2);
        flags[count] = (flag){.kind = FLAG_COLUMN, .about = {name, "X", ""}};
        memcpy(flags[count].spelling, name, sizeof flags->spelling);
        flags[count + 1] = (flag){0};
    }
    return flags;
}

int arguments_parse(const command *self, int argc, const char **argv, arguments *given) {
    *given = (arguments){0};
    flag *flags = command_flags(self);
    if (self->takes_columns)
        flags = with_parameters(flags, argc, argv, given);
    struct poptOption *table = popt_table(flags);
    poptContext parser =
        allocated(poptGetContext(nullptr, argc, argv, table, POPT_CONTEXT_ARG_OPTS | POPT_CONTEXT_NO_EXEC));
    int status = EXIT_SUCCESS, code;
    while (!status && (code = poptGetNextOpt(parser)) != -1) {
        char *value = poptGetOptArg(parser);
        if (code > 0)
            status = take_flag(given, &flags[code - 1], value);
        else if (code == 0)
            status = take_operand(self, given, value);
        else if (code == POPT_ERROR_BADOPT)
            status = take_other_flag(self, flags, poptBadOption(parser, 0));
        else
            status = complain(EXIT_USAGE, "%s: %s", poptBadOption(parser, 0), poptStrerror(code));
        free(value);
    }
    poptFreeContext(parser);
    free(table);
    free(flags);
    return status;
}

void arguments_free(arguments *given) {
    for (size_t i = 0; i < given->count; i++)
        free(given->settings[i].value);
    free(given->settings);
    free(given->operand);
    free(given->parameter_names);
}

static bool is_among(const char *name, const char *const *names) {
    for (; names && *names; names++)
        if (strcmp(name, *names) == 0)
            return true;
    return false;
}

int arguments_options(const arguments *given, const char *const *left_out, gpumc_options **options) {
    *options = allocated(gpumc_options_new());
    /* The market file is read as soon as it is set, so its date order goes first. */
    const char *date_order = arguments_value(given, "date_order");
    int status = date_order ? checked(gpumc_options_set(*options, "date_order", date_order)) : EXIT_SUCCESS;
    for (size_t i = 0; i < given->count && !status; i++) {
        const setting *each = &given->settings[i];
        if (each->flag.kind == FLAG_OPTION && !is_among(each->flag.about.name, left_out))
            status = checked(gpumc_options_set(*options, each->flag.about.name, each->value));
    }
    return status ? status : team_join(given, *options);
}
