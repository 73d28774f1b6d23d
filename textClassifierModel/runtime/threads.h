#pragma once

#include <cstdint>
#include <functional>

namespace sentio {

// Sets how many threads parallel_for uses, when called from this thread.
void use_threads(int count);

// How many threads a parallel_for would use here: 1 inside another parallel region.
int64_t free_threads();

// Gives each thread one range [begin, end) of `count` items, of at least `grain` where there are as many.
void parallel_for(int64_t count, int64_t grain, const std::function<void(int64_t begin, int64_t end)>& work);

// Runs work(0) to work(count - 1), spread over the threads.
void parallel_each(int64_t count, const std::function<void(int64_t index)>& work);

// The same with dynamic scheduling, for work whose results do not depend on which thread does it.
void parallel_as_free(int64_t count, const std::function<void(int64_t index)>& work);

}  // namespace sentio
