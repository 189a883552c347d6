#include "commands.h"
#include "messages.h"

#include <stdlib.h>
#include <string.h>

enum { HELP_INDENT = 28, HELP_WIDTH = 100 };

const command *const commands[] = {&price_command, &pi_command, &devices_command, &selftest_command, nullptr};

static const gpumc_name team_flags[] = {
    {"reduce", "mpi|nvshmem", "how the ranks of an MPI run add their sums (default mpi)"}, {0}};
static const gpumc_name help_flags[] = {{"help", nullptr, "show this help"}, {0}};
static const gpumc_name result_flags[] = {
    {"format", "table|csv|json", "a table on a terminal, json for a FILE.json, else csv"},
    {"output", "FILE", "write the results here, whole or not at all"},
    {0},
};

static bool takes(const command *self, flag_kind kind, const char *name) {
    if (kind == FLAG_COLUMN)
        return self->takes_columns;
    if (kind == FLAG_OWN || self->takes_all_options)
        return true;
    for (const char *const *option = self->options; option && *option; option++)
        if (strcmp(*option, name) == 0)
            return true;
    return false;
}

flag *command_flags(const command *self) {
    const bool shares_work = !self->stands_alone && (self->takes_all_options || self->options);
    const struct {
        flag_kind kind;
        const gpumc_name *names;
    } sources[] = {{FLAG_COLUMN, gpumc_column_names()},
                   {FLAG_OPTION, gpumc_option_names()},
                   {FLAG_OWN, self->own_flags},
                   {FLAG_OWN, shares_work ? team_flags : nullptr},
                   {FLAG_OWN, self->stands_alone ? nullptr : result_flags},
                   {FLAG_OWN, help_flags}};
    size_t count = 0;
    flag *flags = allocated(malloc(sizeof *flags));
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++)
        for (const gpumc_name *name = sources[i].names; name && name->name; name++) {
            if (!takes(self, sources[i].kind, name->name))
                continue;
            flags = allocated(realloc(flags, (count + 2) * sizeof *flags));
            flag *added = &flags[count++];
            *added = (flag){.kind = sources[i].kind, .about = *name};
            snprintf(added->spelling, sizeof added->spelling, "%s", name->name);
            for (char *at = added->spelling; (at = strchr(at, '_'));)
                *at = '-';
        }
    flags[count] = (flag){0};
    return flags;
}

char command_joint(const command *self) {
    return self->stands_alone ? '-' : ' ';
}

void print_overview(FILE *out) {
    fputs("Usage: gpumc COMMAND [flags]\n\nMonte Carlo pricing on GPUs and CPUs.\n\nCommands:\n", out);
    for (const command *const *each = commands; *each; each++)
        fprintf(out, "  %-10s%s\n", (*each)->name, (*each)->summary);
    fputs("\nExamples:\n"
          "  gpumc price --payoff european --type call --spot 100 --strike 100 \\\n"
          "      --maturity 1 --rate 0.05 --vol 0.2\n"
          "  gpumc price book.csv --greeks --output prices.csv\n"
          "\n'gpumc COMMAND --help' lists a command's flags; 'gpumc --version' gives the version.\n",
          out);
}

static void print_flag(const flag *self, FILE *out) {
    const char *argument = self->about.argument;
    int column = fprintf(out, "  --%s%s%s", self->spelling, argument ? " " : "", argument ? argument : "");
    bool first = true;
    for (const char *word = self->about.help; *word; word += strspn(word, " "), first = false) {
        int length = (int)strcspn(word, " ");
        if (first ? column >= HELP_INDENT : column + length >= HELP_WIDTH) {
            fputc('\n', out);
            column = 0;
        }
        column += fprintf(out, "%*s %.*s", column < HELP_INDENT ? HELP_INDENT - column : 0, "", length, word);
        word += length;
    }
    fputc('\n', out);
}

void print_help(const command *self, FILE *out) {
    fprintf(out, "Usage: gpumc%c%s %s%s[flags]\n\n%s.\n", command_joint(self), self->name,
            self->operand ? self->operand : "", self->operand ? " " : "", self->summary);
    flag *flags = command_flags(self);
    for (const flag *each = flags; each->about.name; each++) {
        bool is_column = each->kind == FLAG_COLUMN;
        if (each == flags || is_column != (each[-1].kind == FLAG_COLUMN))
            fputs(is_column ? "\nThe trade (a book's columns have the same names, with underscores):\n"
                            : "\nOptions:\n",
                  out);
        print_flag(each, out);
    }
    free(flags);
}
