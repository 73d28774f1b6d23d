find_package(ICU REQUIRED uc i18n)
find_package(ZLIB REQUIRED)
find_path(BOOST_INCLUDE_DIR boost/unordered/unordered_flat_map.hpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

sentio_module(data_util
  io/files.cpp io/hash.cpp io/npz.cpp io/outputs.cpp
  text/clauses.cpp text/folding.cpp text/language.cpp text/passages.cpp text/private_details.cpp text/readability.cpp
  text/simplified_chinese.cpp text/spacing.cpp text/targets.cpp text/tokenizer.cpp text/vocabulary.cpp text/words.cpp
  text/tokenizers/byte_pair.cpp text/tokenizers/sentence_piece.cpp text/tokenizers/support.cpp
  text/tokenizers/tokenizer_files.cpp text/tokenizers/word_piece.cpp
  batch/augment.cpp batch/extractor_examples.cpp batch/ngram_counts.cpp batch/packed_batch.cpp
  dataset/builder.cpp dataset/dataset.cpp dataset/labelled_rows.cpp dataset/labels.cpp dataset/prepare.cpp
  dataset/review_reader.cpp dataset/schema.cpp dataset/source.cpp dataset/split.cpp dataset/word_vectors.cpp)
target_include_directories(data_util SYSTEM PUBLIC ${BOOST_INCLUDE_DIR} PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(data_util PUBLIC getConfig nlohmann_json::nlohmann_json PRIVATE ICU::uc ICU::i18n ZLIB::ZLIB)
set_source_files_properties(dataset/prepare.cpp PROPERTIES COMPILE_DEFINITIONS SENTIO_VERSION="${PROJECT_VERSION}")
include(table/sources.cmake)
