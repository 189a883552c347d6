/* A build tool. Copies a template, putting the command's flags in place of the line @manual@ or @completion@.
 */
#include "commands.h"
#include "messages.h"
#include "output.h"

#include <stdlib.h>
#include <string.h>

static void write_roff(const char *text, FILE *out) {
    for (; *text; text++) {
        if (*text == '-' || *text == '\\')
            fputc('\\', out);
        fputc(*text, out);
    }
}

static void write_manual(const command *self, const flag *flags, FILE *out) {
    fprintf(out, ".SS gpumc %s %s\n", self->name, self->operand ? self->operand : "");
    write_roff(self->summary, out);
    fputs(".\n", out);
    for (const flag *each = flags; each->about.name; each++) {
        fputs(".TP\n\\fB\\-\\-", out);
        write_roff(each->spelling, out);
        fputs("\\fR \\fI", out);
        write_roff(each->about.argument ? each->about.argument : "", out);
        fputs("\\fR\n\\&", out);
        write_roff(each->about.help, out);
        fputc('\n', out);
    }
}

static void write_completion(const command *self, const flag *flags, FILE *out) {
    fprintf(out, "    flags[%s]='", self->name);
    for (const flag *each = flags; each->about.name; each++)
        fprintf(out, " --%s", each->spelling);
    fputs("'\n", out);
    for (const flag *each = flags; each->about.name; each++)
        if (each->about.argument)
            fprintf(out, "    values[--%s]='%s'\n", each->spelling, each->about.argument);
}

static void fill(FILE *out, const void *template_file) {
    char *line = nullptr;
    for (size_t size; getline(&line, &size, (FILE *)template_file) > 0;) {
        bool is_manual = strcmp(line, "@manual@\n") == 0;
        if (!is_manual && strcmp(line, "@completion@\n") != 0) {
            fputs(line, out);
            continue;
        }
        for (const command *const *each = commands; *each; each++) {
            flag *flags = command_flags(*each);
            (is_manual ? write_manual : write_completion)(*each, flags, out);
            free(flags);
        }
    }
    free(line);
}

int main(int argc, char **argv) {
    FILE *template_file = argc == 3 ? fopen(argv[1], "re") : nullptr;
    if (!template_file)
        return complain(EXIT_USAGE, "give a template to read and a file to write");
    output filled;
    int status = output_open(&filled, argv[2]);
    if (!status)
        status = output_write(&filled, fill, template_file);
    output_close(&filled);
    fclose(template_file);
    return status;
}
