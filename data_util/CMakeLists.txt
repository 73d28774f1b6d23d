find_package(ICU REQUIRED uc i18n)
find_package(ZLIB REQUIRED)
find_path(BOOST_INCLUDE_DIR boost/unordered/unordered_flat_map.hpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

sentio_module(data_util
  augment.cpp clauses.cpp corpus.cpp dataset.cpp extractor_examples.cpp files.cpp hash.cpp labelled_rows.cpp labels.cpp
  ngram_counts.cpp npz.cpp outputs.cpp packed_batch.cpp passages.cpp prepare.cpp private_details.cpp readability.cpp
  simplified_chinese.cpp spacing.cpp split.cpp targets.cpp tokenizer.cpp vocabulary.cpp word_vectors.cpp words.cpp
  tokenizers/byte_pair.cpp tokenizers/sentence_piece.cpp tokenizers/support.cpp tokenizers/tokenizer_files.cpp
  tokenizers/word_piece.cpp)
target_include_directories(data_util SYSTEM PUBLIC ${BOOST_INCLUDE_DIR} PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(data_util PUBLIC getConfig nlohmann_json::nlohmann_json PRIVATE ICU::uc ICU::i18n ZLIB::ZLIB)
set_source_files_properties(prepare.cpp PROPERTIES COMPILE_DEFINITIONS SENTIO_VERSION="${PROJECT_VERSION}")
include(table/sources.cmake)
