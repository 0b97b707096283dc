#include "pipeline/smut/tester.hpp"

#include <algorithm>

namespace mediant {
namespace {

smut::Response response_at(const smut::Response& response, const SetTester::Rows& rows) {
  const auto part = [&](const smut::Vector& all) {
    return all.size() > 0 ? smut::Vector(all(rows)) : all;
  };
  return {response.model, part(response.values), part(response.events), part(response.offset)};
}

}  // namespace

SetTester::SetTester(const SmutOptions& options, const SmutCohort& cohort)
    : options_(options), cohort_(cohort) {}

SetTester::Prepared SetTester::prepare_shared(const VariantSet& set) const {
  const auto is_complete = [](const SampleVariable& mediator) {
    return std::ranges::none_of(mediator.numbers, [](double x) { return std::isnan(x); });
  };
  Prepared prepared;
  if (std::ranges::count_if(cohort_.mediators, is_complete) < 2) return prepared;
  for (const NamedResponse& outcome : cohort_.outcomes) {
    const Rows rows = complete_rows({}, outcome.response);
    if (!prepared.contains(rows)) prepared[rows] = prepare(set, rows);
  }
  return prepared;
}

std::vector<SmutRow> SetTester::test(std::size_t mediator, const VariantSet& set,
                                     const Prepared& shared) const {
  std::vector<SmutRow> rows;
  for_each_outcome({&mediator, 1}, set, shared,
                   [&](std::size_t outcome, const auto& prepared, const auto& response) {
                     rows.push_back(row_of(mediator, outcome, prepared.test(0, response)));
                   });
  return rows;
}

GroupRows SetTester::test(const MediatorGroup& group, const VariantSet& set,
                          const Prepared& shared) const {
  const std::size_t size = group.members.size();
  const std::size_t outcomes = cohort_.outcomes.size();
  GroupRows rows{std::vector<SmutRow>(size * outcomes)};
  for_each_outcome(group.members, set, shared,
                   [&](std::size_t outcome, const auto& prepared, const auto& response) {
                     const smut::JointTests tests = prepared.test_jointly(response);
                     for (std::size_t j = 0; j < size; ++j) {
                       SmutRow& row = rows.each[j * outcomes + outcome];
                       row = row_of(group.members[j], outcome, tests.each[j]);
                       row.group = group.name;
                     }
                     rows.joint.push_back({.outcome = cohort_.outcomes[outcome].name,
                                           .type = options_.type(outcome),
                                           .test = tests.joint,
                                           .group = group.name,
                                           .mediators = size});
                   });
  return rows;
}

// The numbers of square matrices, and of copies of the dosages, are as measured.
double SetTester::bytes_to_test(const VariantSet& set) const {
  const auto samples = static_cast<double>(cohort_.covariates.rows());
  const auto variants = static_cast<double>(set.size());
  const auto is_fractional = [](const auto& dosages) {
    return !std::holds_alternative<const smut::HardCalls*>(dosages->view());
  };
  double squares = 3.5;
  double copies = std::ranges::any_of(set, is_fractional) ? 1 : 0;
  for (const NamedResponse& outcome : cohort_.outcomes) {
    if (outcome.response.model == smut::Model::gaussian) continue;
    squares = 9;
    copies = std::max(copies, is_cox(outcome.response.model) ? 3.0 : 1.0);
  }
  return sizeof(double) *
         (squares * std::pow(std::min(samples, variants), 2) + copies * samples * variants);
}

// Successive outcomes that have the same samples share all the work that does not depend on them.
void SetTester::for_each_outcome(std::span<const std::size_t> mediators, const VariantSet& set,
                                 const Prepared& shared, Visit visit) const {
  Rows latest;
  std::shared_ptr<const smut::PreparedSet> prepared_set;
  std::optional<smut::PreparedMediators> prepared;
  for (std::size_t outcome = 0; outcome < cohort_.outcomes.size(); ++outcome) {
    const smut::Response& response = cohort_.outcomes[outcome].response;
    const Rows rows = complete_rows(mediators, response);
    if (!prepared || rows != latest) {
      latest = rows;
      prepared.reset();
      prepared_set.reset();
      prepared_set = shared.contains(rows) ? shared.at(rows) : prepare(set, rows);
      smut::Matrix values(std::ssize(rows), std::ssize(mediators));
      for (smut::Index j = 0; j < values.cols(); ++j) {
        const std::vector<double>& numbers = cohort_.mediators[mediators[j]].numbers;
        values.col(j) = Eigen::Map<const smut::Vector>(numbers.data(), std::ssize(numbers))(rows);
      }
      prepared.emplace(*prepared_set, std::move(values));
    }
    visit(outcome, *prepared, response_at(response, rows));
  }
}

SetTester::Rows SetTester::complete_rows(std::span<const std::size_t> mediators,
                                         const smut::Response& response) const {
  Rows rows;
  for (smut::Index i = 0; i < response.values.size(); ++i) {
    const auto lacks = [&](std::size_t j) { return std::isnan(cohort_.mediators[j].numbers[i]); };
    if (!std::isnan(response.values[i]) && std::ranges::none_of(mediators, lacks)) {
      rows.push_back(i);
    }
  }
  return rows;
}

std::shared_ptr<const smut::PreparedSet> SetTester::prepare(const VariantSet& set,
                                                            const Rows& rows) const {
  std::vector<smut::Dosages> variants;
  for (const auto& dosages : set) variants.push_back(dosages->view());
  const smut::TestOptions test{.limits = {options_.filters.maf, options_.max_missing},
                               .skat_weights = {options_.skat_weights[0], options_.skat_weights[1]},
                               .eqtl_fdr = options_.eqtl_fdr,
                               .approximate = options_.approximate,
                               .memory = &memory_};
  return std::make_shared<smut::PreparedSet>(
      variants, rows, smut::Matrix(cohort_.covariates(rows, Eigen::all)), test);
}

SmutRow SetTester::row_of(std::size_t mediator, std::size_t outcome,
                          const smut::MediationTest& test) const {
  return {cohort_.mediators[mediator].name, cohort_.outcomes[outcome].name, options_.type(outcome),
          cohort_.mediators[mediator].region, test};
}

}  // namespace mediant
