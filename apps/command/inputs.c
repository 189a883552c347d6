#include "inputs.h"
#include "messages.h"
#include "team.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

int check_source(const arguments *given) {
    const flag *first = arguments_first_column(given);
    if (given->operand && first)
        return complain(EXIT_USAGE,
                        "give a book or a trade's flags, not both: found '%s' and --%s\n"
                        "a list is one quoted value, such as --spot \"100 90\"",
                        given->operand, first->spelling);
    if (!given->operand && !first)
        return complain(EXIT_USAGE, "nothing to price: give a book, - for standard input, or a trade's flags "
                                    "(see 'gpumc price --help')");
    return EXIT_SUCCESS;
}

static int read_file(const char *path, const char *sheet, gpumc_book *book) {
    bool is_piped = strcmp(path, "-") == 0;
    FILE *file = nullptr;
    if (team_leads() && !(file = is_piped ? stdin : fopen(path, "rbe")))
        return complain(EXIT_USAGE, "cannot read %s: %s", path, strerror(errno));
    FILE *shared = team_share_input(file);
    int status = checked(gpumc_book_read(book, shared, is_piped ? "standard input" : path, sheet));
    if (shared != file)
        fclose(shared);
    if (file && !is_piped)
        fclose(file);
    return status;
}

int read_book(const arguments *given, gpumc_book *book) {
    const char *sheet = arguments_value(given, "sheet");
    if (given->operand)
        return read_file(given->operand, sheet, book);
    if (sheet)
        return complain(EXIT_USAGE, "--sheet needs an .xlsx book");
    int status = checked(gpumc_book_add(book, nullptr));
    for (size_t i = 0; i < given->count && !status; i++)
        if (given->settings[i].flag.kind == FLAG_COLUMN)
            status =
                checked(gpumc_book_set(book, given->settings[i].flag.about.name, given->settings[i].value));
    return status;
}

int protect_inputs(const arguments *given, const output *written, const char *flag_name) {
    const char *payoff_files = arguments_value(given, "payoff_file");
    bool replaces = output_replaces(written, given->operand) ||
                    output_replaces(written, arguments_value(given, "market")) ||
                    output_replaces(written, payoff_files);
    char *paths = allocated(strdup(payoff_files ? payoff_files : ""));
    for (char *rest = paths, *path; (path = text_next_item(&rest));)
        replaces |= output_replaces(written, path);
    free(paths);
    return replaces
               ? complain(EXIT_USAGE, "%s %s would overwrite an input of this run", flag_name, written->name)
               : EXIT_SUCCESS;
}
