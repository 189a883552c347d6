target_sources(gpumc_objects PRIVATE
  assets.c book.c book_readers.c columns.c contract.c correlation.c csv_book.c csv_layout.c currency.c dates.c
  digit_groups.c json_dates.c numbers.c options.c payoffs.c percentages.c row.c schedule.c schedule_format.c table_reader.c text.c
  text_file.c underlyings.c unknown_columns.c user_terms.c warnings.c
  xlsx/archive.c xlsx/cell_format.c xlsx/sheet.c xlsx/workbook.c xlsx/xlsx_book.c)
