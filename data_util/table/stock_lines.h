#pragma once

#include <string_view>

namespace sentio::tables {

// Whether a cell is what a shop or a survey puts where nothing was written, such as "(skipped)" or "系统默认好评".
bool is_stock_line(std::string_view cell);

}  // namespace sentio::tables
