/* Filling a book, from CSV files and through the API. */
#include "draws.h"
#include "input/book.h"
#include "support.h"

#include <unistd.h>

#define HEADER "id,payoff,type,spot,strike,maturity,rate,vol"
#define ROW "a,european,put,1100.5,1000,1.125,0.05,0.2"
#define SEMICOLONS "id;payoff;type;spot;strike;maturity;rate;vol\n"

static void assert_reads_as_clean(const char *bytes, size_t size) {
    contract trade = {0};
    assert_ok(check_csv(bytes, size, &trade));
    assert_true(trade.payoff == PAYOFF_EUROPEAN && trade.side == -1 && trade.strike == 1000);
    assert_true(trade.maturity == 1.125 && trade.rate == 0.05);
    assert_true(trade.assets && trade.assets[0].spot == 1100.5 && trade.assets[0].vol == 0.2);
}

static void assert_file_refused(const char *text, const char *words) {
    contract trade;
    assert_refused(check_csv(text, strlen(text), &trade), words);
}

TEST(files_as_spreadsheets_save_them) {
    static const char *const files[] = {
        HEADER "\n" ROW,
        "\ufeff" HEADER "\r\n" ROW "\r\n",
        HEADER "\r" ROW "\r",
        "Soci\xe9t\xe9\n" HEADER "\nSoci\xe9t\xe9 " ROW,
        "Equity book, by spot and vol,,,\n\n" HEADER ",,\n,,,\n\n" ROW ",,\n,,,\n",
        "sep=;\n" SEMICOLONS "a;european;put;1.100,50;1000;1,125;5%;0,2\n",
        SEMICOLONS "a;european;put;1100.5;1000;1.125;0.05;0.2\n",
        "ID\tPayoff\tTYPE\tSpot\tStrike\tMaturity\tRate\tVol\n\tEuropean\tPUT\t1100,5\t1000\t1,125\t5 "
        "%\t20%\n",
        " id , payoff ,\"type\",spot,strike,maturity,rate,vol\n"
        "\"two\nlines\", european\u00a0, \"put\" ,\"1,100.50\",1E+03,1.125,5.00%,.2\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_reads_as_clean(files[i], strlen(files[i]));
}

TEST(utf16_in_both_byte_orders) {
    const char text[] = HEADER "\r\n" ROW "\r\n";
    for (size_t high = 0; high < 2; high++) {
        char wide[2 * sizeof text] = {0};
        wide[high] = '\xFE';
        wide[1 - high] = '\xFF';
        for (size_t i = 0; text[i]; i++)
            wide[2 * i + 3 - high] = text[i];
        assert_reads_as_clean(wide, sizeof wide);
    }
}

TEST(faults_of_a_file_are_named) {
    assert_file_refused("\n \n", "book.csv|empty");
    assert_file_refused("1,2,3\n", "no header|CSV");
    assert_file_refused("PK\3\4", "workbook");
    assert_refused(check_csv(HEADER "\na\0b", sizeof HEADER + 3, &(contract){0}), "line 2|not text");
    assert_file_refused(ROW "\n" HEADER "\n" ROW, "line 1|looks like a trade");
    assert_file_refused(HEADER ",Spot\n" ROW, "line 1|'Spot' comes twice");
    assert_file_refused(HEADER "\n" ROW "\n\"" ROW "\n" ROW "\n", "line 3|quote");
    assert_file_refused(HEADER "\n" ROW ",7\n", "line 2|more cells");
    assert_file_refused("," HEADER "\n0," ROW, "unnamed_1|--keep");
    assert_file_refused("title\r\n" HEADER
                        "\r\n\"x\r\ny\",european,put,1,1,1,0,0\r\n\r\nb,european,put,1,1,1,0,-0.2",
                        "book.csv line 6 (id b), column vol|negative");
}

TEST(ambiguous_separators_are_refused) {
    assert_file_refused(HEADER "\na,european,put,100,\"1,000\",1,5%,20%", "column strike|'1,000'|thousands");
    assert_file_refused(SEMICOLONS "a;european;put;100;1.000;1;0,05;0.2", "column strike|'1.000'|thousands");
    assert_file_refused(SEMICOLONS "a;european;put;100;1,000;1;5%;20%", "column strike|'1,000'|thousands");
    assert_file_refused(HEADER "\na,best-of,put,\"100,95\",100,1,5%,20%", "column spot|ambiguous");
}

TEST(unknown_columns_need_keep) {
    const char text[] = HEADER ",Divident,desk\n" ROW ",0.01,rates";
    assert_file_refused(text, "line 1|'Divident'|nearest known name is dividend|'desk'|--keep");
    assert_file_refused(HEADER ",seed\n" ROW ",7", "'seed'|an option of the whole run");
    assert_ok(gpumc_options_set(options, "keep", "Desk, divident"));
    assert_reads_as_clean(text, strlen(text));
}

TEST(a_failed_read_leaves_the_book_as_it_was) {
    const char good[] = HEADER "\n" ROW, bad[] = HEADER ",desk\n" ROW "\n\"";
    gpumc_book *book = gpumc_book_new();
    assert_ok(read_csv(book, good, strlen(good)));
    assert_refused(read_csv(book, bad, strlen(bad)), "quote");
    assert_refused(gpumc_book_add(book, (const char *[]){"notes", "x", "spot", nullptr}), "spot");
    assert_int_equal(gpumc_book_size(book), 1);
    assert_ok(mc_book_check_columns(book, options));
    assert_string_equal(gpumc_book_text(book, 0, "spot"), "1100.5");
    gpumc_book_free(book);
}

TEST(cells_through_the_api) {
    gpumc_book *book = gpumc_book_new();
    assert_refused(gpumc_book_set(book, "spot", "1"), "gpumc_book_add");
    assert_ok(
        gpumc_book_add(book, (const char *[]){"id", "=1+1", "payoff", "range", "lower", "1", "maturity", "1",
                                              "rate", "0", "correlation", "0", "vol", "9", nullptr}));
    assert_ok(gpumc_book_set_numbers(book, "vol", (double[]){0.1, NAN}, 2));
    assert_ok(gpumc_book_set_numbers(book, "spot", (double[]){1.0 / 3, 2}, 2));
    contract trade;
    assert_refused(mc_contract_from_row(book, 0, options, &pool, &trade),
                   "trade 1 (id =1+1), column vol|NaN");
    assert_ok(gpumc_book_set(book, "vol", "0.1 0.2"));
    assert_ok(mc_contract_from_row(book, 0, options, &pool, &trade));
    assert_true(trade.assets[0].spot == 1.0 / 3 && trade.assets[1].vol == 0.2);
    assert_string_equal(gpumc_book_text(book, 0, "spot"), "");
    assert_string_equal(gpumc_book_text(book, 0, "desk"), "");
    assert_string_equal(gpumc_book_text(book, 1, "id"), "");
    for (int i = 0; i < 100; i++) {
        assert_ok(gpumc_book_add(book, nullptr));
        assert_ok(gpumc_book_set(book, "id", gpumc_book_text(book, 0, "id")));
    }
    assert_string_equal(gpumc_book_text(book, 100, "id"), "=1+1");
    gpumc_book_free(book);
}

TEST(any_quoted_text_comes_back) {
    enum { ROWS = 3000, PIECES = 8 };
    static const char *const pieces[] = {",", ";", "\"", "\n", "\r\n", "\t", " ", "\u00e9", "\u20ac", "x"};
    static char ids[ROWS][4 * PIECES];
    char *text = nullptr;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    (void)fputs("id,spot\n", file);
    uint64_t seed = 3;
    for (size_t row = 0; row < ROWS; row++) {
        char *end = stpcpy(ids[row], "<");
        (void)fputs("\"<", file);
        for (int i = 0; i < PIECES; i++) {
            const char *piece = pieces[draw_below(&seed, COUNT_OF(pieces))];
            end = stpcpy(end, piece);
            (void)fputs(*piece == '"' ? "\"\"" : piece, file);
        }
        *end = '>';
        (void)fputs(">\",1\n", file);
    }
    assert_int_equal(fclose(file), 0);
    gpumc_book *book = gpumc_book_new();
    assert_ok(read_csv(book, text, size));
    assert_int_equal(gpumc_book_size(book), ROWS);
    for (size_t row = 0; row < ROWS; row++)
        assert_string_equal(gpumc_book_text(book, row, "id"), ids[row]);
    gpumc_book_free(book);
    free(text);
}

TEST(sizes_past_the_limits_are_refused) {
    gpumc_book *book = gpumc_book_new();
    FILE *sparse = tmpfile();
    assert_int_equal(ftruncate(fileno(sparse), (off_t)MAX_BOOK_BYTES + 1), 0);
    assert_refused(gpumc_book_read_csv(book, sparse, "big.csv"), "big.csv|1024 MiB");
    (void)fclose(sparse);
    char *line = memset(ARENA_NEW(&pool, char, MAX_LINE_BYTES + 1), 'x', MAX_LINE_BYTES + 1);
    assert_refused(read_csv(book, line, MAX_LINE_BYTES + 1), "line 1|32 MiB");
    int size = sprintf(line, "id");
    for (int i = 0; i < MAX_COLUMNS; i++)
        size += sprintf(line + size, ",c%d", i);
    assert_refused(read_csv(book, line, (size_t)size), "columns|1024");
    gpumc_book_free(book);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(files_as_spreadsheets_save_them),
        CASE(utf16_in_both_byte_orders),
        CASE(faults_of_a_file_are_named),
        CASE(ambiguous_separators_are_refused),
        CASE(unknown_columns_need_keep),
        CASE(a_failed_read_leaves_the_book_as_it_was),
        CASE(cells_through_the_api),
        CASE(any_quoted_text_comes_back),
        CASE(sizes_past_the_limits_are_refused),
    };
    return cmocka_run_group_tests(tests, make_fixture, nullptr);
}
