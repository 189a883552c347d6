#include "input/csv_layout.h"

#include "error.h"
#include "input/table_reader.h"

bool mc_next_line(span *rest, span *line) {
    size_t length = 0;
    while (length < rest->length && rest->start[length] != '\n' && rest->start[length] != '\r')
        length++;
    *line = (span){rest->start, length};
    *rest = span_after(*rest, length);
    line->length += mc_take_prefix(rest, "\r");
    line->length += mc_take_prefix(rest, "\n");
    return line->length > 0;
}

static cell_counts count_cells(span line, char delimiter) {
    cell_counts counts = {0};
    for (span field; mc_next_field(&line, delimiter, &field);) {
        if (mc_take_prefix(&field, "\"") && mc_take_suffix(&field, "\""))
            field = mc_trim(field);
        mc_count_cell(&counts, field);
    }
    return counts;
}

/* Excel reads a first line such as "sep=;" as the delimiter. 0 if there is none. */
static char declared_delimiter(span text) {
    (void)mc_take_prefix(&text, "\"");
    if ((mc_take_prefix(&text, "sep=") || mc_take_prefix(&text, "SEP=")) && text.length)
        return text.start[0];
    return 0;
}

static gpumc_status check_titles(span titles, const char *name, const csv_layout *layout) {
    const book_file file = {.name = name};
    size_t number = 1;
    for (span line; mc_next_line(&titles, &line); number++)
        TRY(mc_check_title_row(count_cells(line, layout->delimiter), (book_origin){&file, number},
                               layout->header_line));
    return GPUMC_OK;
}

gpumc_status mc_csv_layout(span text, const char *name, csv_layout *layout) {
    const char delimiters[] = {',', ';', '\t', '|', declared_delimiter(text), '\0'};
    size_t most_known = 0, number = 1, searched = 0;
    for (span rest = text, line; searched < MAX_HEADER_SEARCH_ROWS && mc_next_line(&rest, &line); number++) {
        if (!mc_trim(line).length)
            continue;
        searched++;
        for (const char *delimiter = delimiters; *delimiter; delimiter++) {
            size_t known = count_cells(line, *delimiter).known;
            if (known > most_known) {
                most_known = known;
                *layout = (csv_layout){{line.start, line.length + rest.length}, number, *delimiter};
            }
        }
    }
    if (!searched)
        return mc_fail(GPUMC_INVALID, "%s: the file is empty", name);
    if (!most_known)
        return mc_fail(GPUMC_INVALID,
                       "%s: no header found; a book is a CSV file that starts with column names such as "
                       "payoff,type,spot,strike",
                       name);
    return check_titles((span){text.start, text.length - layout->table.length}, name, layout);
}
