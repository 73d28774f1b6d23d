target_sources(data_util PRIVATE table/reviews.cpp table/table.cpp)
