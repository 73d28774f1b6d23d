#pragma once

#include <cstddef>

// What a file may hold. docs/data-formats.md lists these.
namespace sentio::tables {

constexpr size_t kMebibyte = 1 << 20;
constexpr size_t kMaxCellBytes = kMebibyte;
constexpr size_t kMaxRowBytes = 4 * kMebibyte;
constexpr size_t kMaxColumns = 16'384;  // as in Excel
constexpr size_t kMaxNesting = 64;
constexpr size_t kMaxNestedKeys = 256;  // past this, the keys of a nested object are ids and not columns
constexpr size_t kMaxUnzippedBytes = 4096 * kMebibyte;
constexpr size_t kMaxUnzippedUploadBytes = 256 * kMebibyte;
constexpr size_t kMaxXlsBytes = 512 * kMebibyte;
constexpr size_t kMaxMergedRanges = 4'000'000;
constexpr size_t kMaxParquetBatchBytes = 256 * kMebibyte;
constexpr size_t kMaxImageBytes = 64 * kMebibyte;
constexpr int kMaxImagePixels = 25'000'000;
constexpr int kMaxImageSide = 16'000;
constexpr size_t kMaxSheetRows = 1'048'576;

// Reviews shrink to a third or so. Only a file made of one repeated pattern shrinks this much.
constexpr bool unzips_too_large(size_t zipped, size_t unzipped) {
  return unzipped > kMaxUnzippedBytes || (unzipped > 100 * kMebibyte && unzipped / 500 > zipped);
}

}  // namespace sentio::tables
