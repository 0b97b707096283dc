#include "smut/mediation.hpp"

#include "smut/mediator_model.hpp"

namespace mediant::smut {

PreparedSet::PreparedSet(std::span<const Dosages> variants, std::vector<Index> rows,
                         View covariates, const TestOptions& options)
    : options_(options), variants_(variants, std::move(rows), options.limits), design_(covariates) {
  if (variants_.size() == 0) return;
  const bool flat = options.skat_weights.flat();
  if (flat || !options.eqtl_fdr) flat_.emplace(variants_.merged(), design_);
  if (!flat) weighted_.emplace(variants_.merged(options.skat_weights), design_);
}

MediationTest PreparedSet::test(const Vector& mediator, const Response& response) const {
  MediationTest result{.samples = mediator.size(),
                       .variants = variants_.size(),
                       .tested_variants = variants_.size()};
  const auto with_status = [&](Status status) {
    result.status = status;
    return result;
  };
  // Beyond the covariates, theta and two variances need a sample each.
  if (result.samples < design_.basis().cols() + 3) return with_status(Status::too_few_samples);
  const std::optional<Kernel>& tested = weighted_ ? weighted_ : flat_;
  if (!tested || !tested->informative()) return with_status(Status::no_variants);
  if (Design(design_).extend(mediator) == 0) return with_status(Status::constant_mediator);
  result.p_beta = skat(*tested, design_, mediator);

  std::optional<Kernel> of_eqtls;
  if (options_.eqtl_fdr) {
    const auto eqtls = select_eqtls(variants_.centred(), design_, mediator, *options_.eqtl_fdr);
    result.variants = std::ssize(eqtls);
    if (!eqtls.empty()) of_eqtls.emplace(variants_.subset(eqtls).merged(), design_);
  }
  const std::optional<Kernel>& direct = options_.eqtl_fdr ? of_eqtls : flat_;
  if (!direct) return with_status(Status::no_eqtl);
  result.outcome = test_outcome(*direct, design_, mediator, response, options_.approximate);
  if (result.outcome.status == Status::ok) {
    result.p_iut.log = std::max(result.p_beta.log, result.outcome.p.log);
  }
  return with_status(result.outcome.status);
}

}  // namespace mediant::smut
