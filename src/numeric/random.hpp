#pragma once

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace mediant {

// A random stream named by a seed and a path such as {purpose, chromosome, block}. Streams with
// different names are independent, so work can be drawn in any order on any number of threads.
// Draw through Boost's distributions: unlike the standard library's, they agree across compilers.
class RandomStream : public boost::random::mt19937_64 {
 public:
  explicit RandomStream(std::uint64_t seed, std::initializer_list<std::uint32_t> path = {}) {
    std::vector<std::uint32_t> name(path);
    name.push_back(static_cast<std::uint32_t>(seed));
    name.push_back(static_cast<std::uint32_t>(seed >> 32));
    std::seed_seq sequence(name.begin(), name.end());
    boost::random::mt19937_64::seed(sequence);
  }

  // Uniform on [0, 1).
  double uniform() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }
  double normal() { return boost::random::normal_distribution<double>()(*this); }
};

}  // namespace mediant
