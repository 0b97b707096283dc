#pragma once

#include <map>
#include <memory>
#include <span>

#include "pipeline/smut/groups.hpp"
#include "pipeline/smut/rows.hpp"

namespace mediant {

struct GroupRows {
  std::vector<SmutRow> each;   // by member, then outcome
  std::vector<SmutRow> joint;  // by outcome
};

// Tests mediators against a set, which is prepared once for each group of complete samples.
class SetTester {
 public:
  using Rows = std::vector<smut::Index>;
  using Prepared = std::map<Rows, std::shared_ptr<const smut::PreparedSet>>;

  SetTester(const SmutOptions& options, const SmutCohort& cohort);

  // The preparations that serve every mediator without missing values, if there are several.
  [[nodiscard]] Prepared prepare_shared(const VariantSet& set) const;

  // A row for each outcome.
  [[nodiscard]] std::vector<SmutRow> test(std::size_t mediator, const VariantSet& set,
                                          const Prepared& shared = {}) const;
  [[nodiscard]] GroupRows test(const MediatorGroup& group, const VariantSet& set,
                               const Prepared& shared = {}) const;

  // About the most memory that the tests of one set take.
  [[nodiscard]] double bytes_to_test(const VariantSet& set) const;

 private:
  using Visit = absl::FunctionRef<void(std::size_t outcome, const smut::PreparedMediators&,
                                       const smut::Response&)>;

  void for_each_outcome(std::span<const std::size_t> mediators, const VariantSet& set,
                        const Prepared& shared, Visit visit) const;
  [[nodiscard]] Rows complete_rows(std::span<const std::size_t> mediators,
                                   const smut::Response& response) const;
  [[nodiscard]] std::shared_ptr<const smut::PreparedSet> prepare(const VariantSet& set,
                                                                 const Rows& rows) const;
  [[nodiscard]] SmutRow row_of(std::size_t mediator, std::size_t outcome,
                               const smut::MediationTest& test) const;

  const SmutOptions& options_;
  const SmutCohort& cohort_;
  mutable smut::ProductMemory memory_;
};

}  // namespace mediant
