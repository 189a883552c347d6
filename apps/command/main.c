#include "arguments.h"
#include "messages.h"
#include "progress.h"
#include "report.h"
#include "team.h"

#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const command *find_command(const char *word) {
    const command *const *each = commands;
    while (*each && strcmp(word, (*each)->name) != 0)
        each++;
    return *each;
}

static int refuse_command(const char *word) {
    for (const command *const *each = commands; *each; each++)
        if (gpumc_find_nearest_name(word, &(*each)->name, 1) == 0)
            return complain(EXIT_USAGE, "unknown command '%s'; the nearest is '%s'", word, (*each)->name);
    return complain(EXIT_USAGE, "unknown command '%s' (see 'gpumc --help')", word);
}

static int run(const command *chosen, int argc, const char **argv) {
    arguments given;
    int status = arguments_parse(chosen, argc, argv, &given);
    if (!status && arguments_value(&given, "help")) {
        print_help(chosen, stdout);
        status = output_flush(stdout, "standard output");
    } else if (!status) {
        destination to;
        status = destination_open(&to, &given);
        if (!status)
            status = chosen->run(&given, &to);
        output_close(&to.output);
    }
    arguments_free(&given);
    return status;
}

static int dispatch(int argc, const char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    const char *word = argv[1];
    const command *chosen = find_command(word);
    if (chosen)
        return run(chosen, argc - 1, argv + 1);
    const bool has_topic = strcmp(word, "help") == 0 && argc > 2;
    if (has_topic && !find_command(argv[2]))
        return refuse_command(argv[2]);
    if (strcmp(word, "--version") == 0)
        printf("gpumc %s (%s)\n", gpumc_version(), gpumc_backend());
    else if (has_topic)
        print_help(find_command(argv[2]), stdout);
    else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0)
        print_overview(stdout);
    else if (word[0] == '-')
        return complain(EXIT_USAGE, "a command comes before %s, as in 'gpumc price' (see 'gpumc --help')",
                        word);
    else
        return refuse_command(word);
    return output_flush(stdout, "standard output");
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, ""); /* for the widths of characters; numbers keep their points */
    /* A closed pipe and a limit on file size become write errors, which are reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    int status = team_start();
    catch_interrupts();
    return team_finish(status ? status : dispatch(argc, (const char **)argv));
}
