// Stands in for hub.cpp in a build without libcurl: every model is a folder.
#include "execute/hub/hub.h"
#include "getConfig/input_error.h"

namespace sentio {

bool is_hub_name(const Path& /*name*/) {
  return false;
}

FileFinder hub_files(const std::string& name) {
  throw InputError("this sentio was built with SENTIO_HUB=OFF; download {} to a folder, and name that", name);
}

}  // namespace sentio
