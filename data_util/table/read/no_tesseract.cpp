// Stands in for tesseract.cpp when SENTIO_IMAGES is off.
#include "data_util/table/read/image.h"

namespace sentio::tables {

std::vector<ImageLine> recognise_lines(const Source& image) {
  image.fail("this build reads no images; build with -DSENTIO_IMAGES=ON");
}

}  // namespace sentio::tables
