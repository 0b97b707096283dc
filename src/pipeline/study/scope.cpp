#include "pipeline/study/scope.hpp"

#include <filesystem>

namespace mediant {
namespace {

ChromosomeScope scope_of_features(const DataSource& source, const std::string& list,
                                  const std::vector<std::string>& chromosomes) {
  std::error_code absent;
  const bool can_reread_list = list.empty() || std::filesystem::is_regular_file(list, absent);
  if (source.paths.size() != 1 || !is_besd(source.paths[0]) || !source.features.empty() ||
      !can_reread_list)
    return {};
  const std::vector<Feature> features = peek_besd_features(source.paths[0]);
  const std::vector<bool> chosen = FeatureList(list).choose(features, nullptr);
  const VariantFilter filter({.chromosomes = chromosomes});
  ChromosomeScope scope;
  for (std::size_t i = 0; i < features.size(); ++i) {
    const Locus locus = features[i].locus;
    if (chosen[i] && locus.known() && filter.allows(locus.chromosome)) scope.add(locus.chromosome);
  }
  return scope;
}

}  // namespace

ChromosomeScope scope_of_study(const StudyOptions& options) {
  const std::vector<std::string>& chromosomes = options.reference.filters.chromosomes;
  if (options.extract_exposure.empty() && options.extract_mediator.empty() && chromosomes.empty())
    return {};
  // Mediators without positions would bring instruments from anywhere.
  const bool mediators_are_placed =
      options.mediator.paths.empty() || scope_of_features(options.mediator, "", {}).is_narrow();
  if (!mediators_are_placed || options.trans_instruments || options.trans_features ||
      !options.pairs.empty() || options.pair_by_id)
    return {};
  if (!options.extract_exposure.empty() || !chromosomes.empty())
    return scope_of_features(options.exposure, options.extract_exposure, chromosomes);

  // In plain MR, only the exposures near a chosen outcome are read, if they have positions.
  const bool outcomes_decide =
      options.mediator.paths.empty() && scope_of_features(options.exposure, "", {}).is_narrow();
  return outcomes_decide ? scope_of_features(options.outcome, options.extract_mediator, {})
                         : ChromosomeScope();
}

}  // namespace mediant
