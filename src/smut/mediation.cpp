#include "smut/mediation.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "smut/mediator_model.hpp"

namespace mediant::smut {
namespace {

PValue both_needed(PValue a, PValue b) {
  return {std::isnan(a.log + b.log) ? missing : std::max(a.log, b.log)};
}

PValue bonferroni(const std::vector<MediationTest>& tests, PValue MediationTest::*p) {
  double least = missing;
  for (const MediationTest& test : tests) least = std::fmin(least, (test.*p).log);
  return {std::min(least + std::log(static_cast<double>(tests.size())), 0.0)};
}

}  // namespace

PreparedSet::PreparedSet(std::span<const Dosages> variants, std::vector<Index> rows,
                         View covariates, const TestOptions& options)
    : options_(options), variants_(variants, std::move(rows), options.limits), design_(covariates) {
  if (variants_.size() == 0) return;
  const bool flat = options.skat_weights.flat();
  if (flat || !options.eqtl_fdr || options.corrected)
    flat_.emplace(variants_.merged({}, options.memory), design_);
  if (!flat) weighted_.emplace(variants_.merged(options.skat_weights, options.memory), design_);
}

MediationTest PreparedSet::test(const Vector& mediator, const Response& response) const {
  return PreparedMediators(*this, mediator).test(0, response);
}

PreparedMediators::PreparedMediators(const PreparedSet& set, Matrix mediators)
    : set_(set),
      mediators_(std::move(mediators)),
      p_beta_(mediators_.cols()),
      variants_(set.variants_.size()),
      status_(prepare()) {}

Status PreparedMediators::prepare() {
  const Design& design = set_.design_;
  // Beyond the covariates, each theta and two variances need a sample each.
  if (design.freedom() < mediators_.cols() + 2) return Status::too_few_samples;
  const std::optional<Kernel>& tested = set_.weighted_ ? set_.weighted_ : set_.flat_;
  if (!tested || !tested->informative()) return Status::no_variants;
  Design with_mediators = design;
  for (Index j = 0; j < mediators_.cols(); ++j) {
    if (with_mediators.extend(mediators_.col(j)) == 0) return Status::constant_mediator;
    p_beta_[j] = skat(*tested, design, mediators_.col(j));
  }

  if (const std::optional<double> fdr = set_.options_.eqtl_fdr) {
    const Matrix centred = set_.variants_.centred();
    std::set<Index> eqtls;
    for (const auto& mediator : mediators_.colwise()) {
      for (const Index eqtl : select_eqtls(centred, design, mediator, *fdr)) eqtls.insert(eqtl);
    }
    variants_ = std::ssize(eqtls);
    if (eqtls.empty()) return Status::no_eqtl;
    of_eqtls_.emplace(set_.variants_.subset(std::vector(eqtls.begin(), eqtls.end())).merged(),
                      design);
  }
  if (set_.options_.corrected) {
    signals_ = find_eqtl_signals(direct_kernel(), design, mediators_);
  }
  return Status::ok;
}

const Kernel& PreparedMediators::direct_kernel() const {
  const std::optional<Kernel>& kernel = of_eqtls_ ? of_eqtls_ : set_.flat_;
  return *kernel;  // NOLINT(bugprone-unchecked-optional-access): prepare() has found variants
}

MediationTest PreparedMediators::test_last(const std::vector<Index>& order, Index tested,
                                           const Response& response) const {
  MediationTest result{status_, mediators_.rows(), variants_, set_.variants_.size()};
  if (status_ != Status::ok) return result;
  const Matrix mediators = mediators_(Eigen::all, order);
  std::optional<EqtlSignals> signals;
  if (signals_) signals = {signals_->leads, signals_->residuals(Eigen::all, order)};
  result.outcome =
      test_outcome(direct_kernel(), set_.design_, mediators, response, set_.options_.approximate,
                   mediators.cols() - tested, signals, set_.options_.search);
  result.status = result.outcome.status;
  if (result.status == Status::ok && response.model == Model::gaussian && signals && set_.flat_) {
    result.share =
        mediated_share(*set_.flat_, set_.design_, mediators, response.less_offset(), tested);
  }
  return result;
}

MediationTest PreparedMediators::test(Index mediator, const Response& response) const {
  std::vector<Index> order(mediators_.cols());
  std::iota(order.begin(), order.end(), 0);
  std::swap(order[mediator], order.back());
  MediationTest result = test_last(order, 1, response);
  result.p_beta = p_beta_[mediator];
  result.p_iut = both_needed(result.p_beta, result.outcome.p);
  result.p_iut_corrected = both_needed(result.p_beta, result.outcome.p_corrected);
  return result;
}

JointTests PreparedMediators::test_jointly(const Response& response) const {
  std::vector<Index> order;
  JointTests tests;
  for (Index j = 0; j < mediators_.cols(); ++j) {
    order.push_back(j);
    tests.each.push_back(test(j, response));
  }
  for (const MediationTest& each : tests.each) {
    if (each.status == Status::ok) continue;
    tests.joint = {each.status, each.samples, each.variants, each.tested_variants};
    return tests;
  }
  tests.joint = test_last(order, mediators_.cols(), response);
  if (tests.joint.status == Status::ok) {
    tests.joint.p_iut = bonferroni(tests.each, &MediationTest::p_iut);
    tests.joint.p_iut_corrected = bonferroni(tests.each, &MediationTest::p_iut_corrected);
  }
  return tests;
}

}  // namespace mediant::smut
