find_package(ICU REQUIRED uc i18n)
find_package(ZLIB REQUIRED)
find_path(BOOST_INCLUDE_DIR boost/unordered/unordered_flat_map.hpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

sentio_module(data_util
  batch/augment.cpp text/clauses.cpp dataset/builder.cpp dataset/dataset.cpp batch/extractor_examples.cpp io/files.cpp io/hash.cpp dataset/labelled_rows.cpp dataset/labels.cpp
  batch/ngram_counts.cpp io/npz.cpp io/outputs.cpp batch/packed_batch.cpp text/passages.cpp dataset/prepare.cpp text/private_details.cpp text/readability.cpp
  text/simplified_chinese.cpp text/spacing.cpp dataset/split.cpp text/targets.cpp text/tokenizer.cpp text/vocabulary.cpp dataset/word_vectors.cpp text/words.cpp text/folding.cpp dataset/review_reader.cpp
  text/tokenizers/byte_pair.cpp text/tokenizers/sentence_piece.cpp text/tokenizers/support.cpp text/tokenizers/tokenizer_files.cpp
  text/tokenizers/word_piece.cpp)
target_include_directories(data_util SYSTEM PUBLIC ${BOOST_INCLUDE_DIR} PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(data_util PUBLIC getConfig nlohmann_json::nlohmann_json PRIVATE ICU::uc ICU::i18n ZLIB::ZLIB)
set_source_files_properties(dataset/prepare.cpp PROPERTIES COMPILE_DEFINITIONS SENTIO_VERSION="${PROJECT_VERSION}")
include(table/sources.cmake)
