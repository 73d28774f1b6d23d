option(SENTIO_RICH_FORMATS "Read and write Excel, Parquet and XML; needs Arrow, expat and libzip" ON)
option(SENTIO_IMAGES "Read the text in screenshots; needs Tesseract and libexif" ON)

function(table_sources)
  list(TRANSFORM ARGN PREPEND table/)
  target_sources(data_util PRIVATE ${ARGN})
endfunction()

find_library(UCHARDET_LIBRARY uchardet REQUIRED)
find_package(LibXml2 REQUIRED)
target_link_libraries(data_util PRIVATE ${UCHARDET_LIBRARY} LibXml2::LibXml2)
table_sources(
  column_choice.cpp column_choice_label.cpp column_names.cpp column_profile.cpp column_prose.cpp html_entities.cpp
  read/inline_labels.cpp label_map.cpp label_spelling.cpp phrases.cpp ratings.cpp stock_lines.cpp values.cpp
  read/delimited.cpp read/encoding.cpp read/folder.cpp read/folder_of_tables.cpp read/folder_of_texts.cpp
  read/grid.cpp read/gzip.cpp read/header.cpp read/image.cpp read/json.cpp read/json_parser.cpp read/json_records.cpp
  read/json_rows.cpp read/json_schema.cpp read/lines.cpp read/open.cpp read/record_parser.cpp read/record_syntax.cpp
  read/separator.cpp read/source.cpp read/text_stream.cpp read/three_lines.cpp read/totals.cpp read/verdicts.cpp
  write/create.cpp write/delimited.cpp write/json.cpp)

if(SENTIO_RICH_FORMATS)
  find_package(Parquet REQUIRED)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(excel REQUIRED IMPORTED_TARGET expat libzip)
  target_link_libraries(data_util PRIVATE Parquet::parquet_shared PkgConfig::excel)
  table_sources(
    durations.cpp excel_values.cpp read/compound_file.cpp read/merged_cells.cpp read/number_formats.cpp
    read/parquet.cpp read/parquet_column.cpp read/semeval.cpp read/workbook.cpp read/xls.cpp read/xls_book.cpp
    read/xls_records.cpp read/xlsx.cpp read/xlsx_book.cpp read/xml.cpp read/zipped_xml.cpp write/parquet.cpp
    write/xlsx.cpp)
else()
  table_sources(write/no_rich_formats.cpp)
endif()

if(SENTIO_IMAGES)
  find_package(OpenMP REQUIRED)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(ocr REQUIRED IMPORTED_TARGET tesseract lept libexif)
  find_path(SENTIO_TESSDATA eng.traineddata PATH_SUFFIXES share/tessdata share/tesseract-ocr/5/tessdata REQUIRED)
  target_link_libraries(data_util PRIVATE PkgConfig::ocr OpenMP::OpenMP_CXX)
  set_source_files_properties(table/read/tesseract.cpp PROPERTIES COMPILE_DEFINITIONS SENTIO_TESSDATA="${SENTIO_TESSDATA}")
  table_sources(read/orientation.cpp read/tesseract.cpp)
else()
  table_sources(read/no_tesseract.cpp)
endif()
