#pragma once

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <exception>
#include <memory>
#include <optional>
#include <utility>

namespace mediant {

// Runs `produce` (serially, until it returns an empty optional), `work` (on all threads) and
// `consume` (serially, in the order produced). Results, and the first error, are therefore the same
// at any thread count. At most `items_per_thread` items a thread are held at once,
// or else one.
template <class Produce, class Work, class Consume>
void ordered_pipeline(Produce produce, Work work, Consume consume, double items_per_thread = 4) {
  using Item = typename std::invoke_result_t<Produce&>::value_type;
  using Result = std::invoke_result_t<Work&, Item&>;
  struct Job {
    std::optional<Item> item;
    std::optional<Result> result;
    std::exception_ptr error;
  };
  using Handle = std::shared_ptr<Job>;

  const int threads = tbb::this_task_arena::max_concurrency();
  if (threads == 1) {
    while (std::optional<Item> item = produce()) {
      Result result = work(*item);
      consume(result);
    }
    return;
  }
  // Errors are carried to the end, not thrown through TBB, which would leak the items in flight.
  std::atomic<bool> failed = false;
  std::exception_ptr first_error;
  const auto first = [&](tbb::flow_control& control) {
    auto job = std::make_shared<Job>();
    try {
      if (!failed) job->item = produce();
      if (!job->item) control.stop();
    } catch (...) {
      job->error = std::current_exception();
      failed = true;
    }
    return job;
  };
  const auto second = [&](Handle job) {
    try {
      if (job->item) job->result.emplace(work(*job->item));
    } catch (...) {
      job->error = std::current_exception();
    }
    return job;
  };
  const auto third = [&](const Handle& job) {
    if (first_error) return;
    try {
      if (job->error) std::rethrow_exception(job->error);
      consume(*job->result);
    } catch (...) {
      first_error = std::current_exception();
      failed = true;
    }
  };
  tbb::parallel_pipeline(
      static_cast<std::size_t>(std::max(1.0, threads * items_per_thread)),
      tbb::make_filter<void, Handle>(tbb::filter_mode::serial_in_order, first) &
          tbb::make_filter<Handle, Handle>(tbb::filter_mode::parallel, second) &
          tbb::make_filter<Handle, void>(tbb::filter_mode::serial_in_order, third));
  if (first_error) std::rethrow_exception(first_error);
}

// For items that each take `bytes` to work on: the `usual` number, or so few that together they
// stay within `bytes_per_thread`. The spare threads can then help within an item.
inline double items_per_thread_within(double bytes_per_thread, double bytes, double usual) {
  const double threads = tbb::this_task_arena::max_concurrency();
  const double fitting = std::max(1.0, std::floor(threads * bytes_per_thread / bytes));
  return fitting < threads ? (fitting + 0.5) / threads : usual;
}

// As ordered_pipeline, with that number changing with `bytes_for(item)`.
template <class Produce, class Work, class Consume, class Bytes>
void pipeline_within_memory(Produce produce, Work work, Consume consume, Bytes bytes_for,
                            double bytes_per_thread) {
  const auto items_per_thread = [&](const auto& item) {
    return items_per_thread_within(bytes_per_thread, bytes_for(item), 2);
  };
  for (auto waiting = produce(); waiting;) {
    const double allowed = items_per_thread(*waiting);
    const auto next_alike = [&]() -> decltype(waiting) {
      if (!waiting) waiting = produce();
      if (!waiting || items_per_thread(*waiting) != allowed) return std::nullopt;
      return std::exchange(waiting, std::nullopt);
    };
    ordered_pipeline(next_alike, work, consume, allowed);
  }
}

// consume(work(0)), consume(work(1)), ... with the work spread over all threads.
template <class Work, class Consume>
void ordered_map(std::size_t count, Work work, Consume consume, double items_per_thread = 4) {
  std::size_t next = 0;
  ordered_pipeline([&] { return next < count ? std::optional(next++) : std::nullopt; },
                   std::move(work), std::move(consume), items_per_thread);
}

}  // namespace mediant
