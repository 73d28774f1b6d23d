find_package(LibXml2 REQUIRED)
target_link_libraries(data_util PRIVATE LibXml2::LibXml2)
table_sources(
  column_choice_label.cpp column_prose.cpp html_entities.cpp inline_labels.cpp label_map.cpp phrases.cpp ratings.cpp
  stock_lines.cpp
  read/totals.cpp)
