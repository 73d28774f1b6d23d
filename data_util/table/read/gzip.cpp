#include "data_util/table/read/gzip.h"

#include <zlib.h>

#include "data_util/table/limits.h"
#include "data_util/table/temporary_file.h"

namespace sentio::tables {

std::shared_ptr<std::FILE> gunzip(Source packed, size_t most) {
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(packed.rereadable_path().c_str(), "rbe"), gzclose);
  if (!file) packed.fail("it cannot be opened to be unpacked; unpack it first");
  TemporaryFile unpacked;
  std::string piece(kMebibyte / 4, '\0');
  size_t total = 0;
  while (true) {
    const int size = gzread(file.get(), piece.data(), piece.size());
    int status = Z_OK;
    gzerror(file.get(), &status);  // after each read, as the next one may clear it
    if (status != Z_OK) packed.fail("its gzip data is cut short or damaged; download it again");
    if (size <= 0) break;
    total += size;
    if (total > most || unzips_too_large(gzoffset(file.get()), total)) {
      packed.fail("it unpacks to over {} MiB, which is past the limit; unpack it first", total / kMebibyte);
    }
    unpacked.write({piece.data(), static_cast<size_t>(size)});
  }
  return unpacked.rewind();
}

}  // namespace sentio::tables
