find_package(ICU REQUIRED uc)
find_package(ZLIB REQUIRED)
find_path(BOOST_INCLUDE_DIR boost/unordered/unordered_flat_map.hpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

sentio_module(data_util
  augment.cpp corpus.cpp dataset.cpp files.cpp hash.cpp labelled_rows.cpp labels.cpp ngram_counts.cpp npz.cpp
  packed_batch.cpp passages.cpp prepare.cpp split.cpp targets.cpp tokenizer.cpp vocabulary.cpp word_vectors.cpp
  words.cpp
  tokenizers/byte_pair.cpp tokenizers/sentence_piece.cpp tokenizers/tokenizer_files.cpp tokenizers/word_piece.cpp)
target_include_directories(data_util SYSTEM PUBLIC ${BOOST_INCLUDE_DIR} PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(data_util PUBLIC getConfig nlohmann_json::nlohmann_json PRIVATE ICU::uc ZLIB::ZLIB)
include(table/sources.cmake)
target_sources(data_util PRIVATE tokenizers/support.cpp)
include(table/columns.cmake)
