#include "pipeline/smut/sets.hpp"

#include <algorithm>

#include "io/error.hpp"

namespace mediant {

SetAssembler::SetAssembler(const SmutOptions& options, const SmutCohort& cohort,
                           DosageStream& genotypes, Log& log)
    : options_(options),
      cohort_(cohort),
      genotypes_(genotypes),
      log_(log),
      filter_(options.filters),
      dosages_(cohort.samples.size()) {
  genotypes.select_samples(cohort.samples);
  if (!options.sets.empty()) {
    mode_ = Mode::lists;
    lists_.emplace(options.sets, cohort.mediators, log);
  } else if (cohort.mediators[0].region) {
    plan_windows();
  } else if (options.window_kb) {
    throw InputError("--window-kb would be ignored, as only a phenotype BED gives positions");
  }
  keep_own_share();
}

void SetAssembler::keep_own_share() {
  // The Gram matrix of q variants on n samples takes n q min(n, q) steps; the rest is like q = 30.
  std::vector<std::uint64_t> work;
  for (std::size_t mediator = 0; mediator < cohort_.mediators.size(); ++mediator) {
    const std::size_t q = lists_ ? lists_->awaited(mediator)
                          : mode_ == Mode::windows
                              ? genotypes_.count_in(windows_[mediator]).value_or(0)
                              : 0;
    work.push_back(1000 + q * std::min(q, dosages_.size()));
  }
  own_ = options_.shard.deal(work);

  sets_.resize(shared() ? 1 : own_.size());
  std::vector<Region> own_windows;
  for (std::size_t mediator = 0; mediator < sets_.size(); ++mediator) {
    if (!shared() && !own_[mediator]) continue;
    sets_[mediator].emplace();
    ++incomplete_;
    if (mode_ != Mode::windows) continue;
    own_windows.push_back(windows_[mediator]);
    ahead_[own_windows.back().chromosome].push_back(mediator);
  }
  if (mode_ == Mode::windows && genotypes_.restrict_to(own_windows))
    log_.detail("Reading the windows through the index");
  if (lists_) lists_->keep(own_);
}

void SetAssembler::plan_windows() {
  if (!options_.genotypes.empty()) {
    throw InputError("{}: a dosage table has no positions for cis windows; add --sets",
                     options_.genotypes);
  }
  mode_ = Mode::windows;
  const auto reach = static_cast<std::uint32_t>(
      std::llround(1000 * options_.window_kb.value_or(SmutOptions::default_window_kb)));
  for (const SampleVariable& mediator : cohort_.mediators) {
    const Region gene = mediator.region.value_or(Region());
    windows_.push_back(
        {gene.chromosome, gene.first - std::min(gene.first, reach), gene.last + reach});
  }
}

std::optional<MediatorSet> SetAssembler::next() {
  while (ready_.empty() && incomplete_ > 0) {
    if (genotypes_.next()) {
      take_variant();
    } else {
      for (std::size_t mediator = 0; mediator < sets_.size(); ++mediator) complete(mediator);
    }
  }
  if (ready_.empty()) return std::nullopt;
  MediatorSet set = std::move(ready_.front());
  ready_.pop_front();
  return set;
}

void SetAssembler::take_variant() {
  const Variant variant = genotypes_.variant();
  if (first_variant_.empty()) {
    first_variant_ = variant.id.empty() ? "one without an ID" : fmt::format("'{}'", variant.id);
    if (variant.locus.known()) {
      first_variant_ += fmt::format(" at {}:{}", variant.locus.chromosome, variant.locus.position);
    }
  }
  std::vector<std::size_t> mediators = {0};
  if (mode_ == Mode::windows) mediators = move_windows_to(variant);
  if (lists_) mediators = lists_->take(variant, [this](std::size_t own) { complete(own); });
  if (mediators.empty()) return;
  if (filter_.allows(variant)) {
    add_to(mediators);
  } else {
    ++filtered_;
    has_excluded_ |= filter_.excludes(variant);
  }
}

std::vector<std::size_t> SetAssembler::move_windows_to(const Variant& variant) {
  const Locus here = variant.locus;
  if (!here.known()) return {};
  if (here.chromosome == last_.chromosome ? here < last_
                                          : !passed_.insert(here.chromosome).second) {
    throw InputError("{}: expected sorted variants, found {}:{} after {}:{}; run bcftools sort",
                     options_.vcf, here.chromosome, here.position, last_.chromosome,
                     last_.position);
  }
  last_ = here;
  std::deque<std::size_t>& ahead = ahead_[here.chromosome];
  for (; !ahead.empty() && windows_[ahead.front()].first <= here.position; ahead.pop_front()) {
    open_.push_back(ahead.front());
  }
  std::erase_if(open_, [&](std::size_t mediator) {
    const Region& window = windows_[mediator];
    const bool behind = window.chromosome != here.chromosome || window.last < here.position;
    if (behind) complete(mediator);
    return behind;
  });
  return open_;
}

void SetAssembler::add_to(const std::vector<std::size_t>& mediators) {
  genotypes_.read(dosages_);
  const auto dosages = std::make_shared<const smut::StoredDosages>(dosages_);
  // Each test applies the limits to its own samples. Only a constant variant fails in all of them.
  const smut::Exclusion exclusion =
      smut::summarise(dosages->view(), {options_.filters.maf, options_.max_missing}).exclusion;
  ++tally_[exclusion];
  if (exclusion == smut::Exclusion::constant) return;
  for (const std::size_t mediator : mediators) {
    std::optional<VariantSet>& set = sets_[mediator];
    if (!set) continue;
    set->push_back(dosages);
    if (set->size() <= options_.max_set_size) continue;
    throw InputError(
        "the set of '{}' is past the limit of {} variants; narrow it with a phenotype BED, "
        "--window-kb, --sets or --extract, or raise --max-set-size",
        cohort_.mediators[mediator].name, options_.max_set_size);
  }
}

void SetAssembler::complete(std::size_t mediator) {
  std::optional<VariantSet>& set = sets_[mediator];
  if (!set) return;
  ready_.push_back({mediator, std::move(*set)});
  set.reset();
  --incomplete_;
}

std::size_t SetAssembler::variants_read() const {
  std::size_t total = 0;
  for (const auto& [exclusion, count] : tally_) total += count;
  return total;
}

void SetAssembler::report() const {
  if (tally_.empty() && options_.shard.given()) return;  // the merge judges all sets
  if (tally_.empty() && filtered_ > 0) {
    throw InputError("--chr, --extract and --exclude leave no variant; the first is {}",
                     first_variant_);
  }
  if (tally_.empty()) {
    const SampleVariable& mediator = cohort_.mediators[0];
    const Region gene = mediator.region.value_or(Region());
    throw InputError(
        "no variant is in any mediator's set{}{}; check the IDs, chromosomes and genome build",
        first_variant_.empty() ? "" : "; the genotypes start with " + first_variant_,
        mode_ == Mode::windows
            ? fmt::format("; '{}' is at {}:{}", mediator.name, gene.chromosome, gene.first)
            : "");
  }
  const auto count = [this](smut::Exclusion reason) {
    return tally_.contains(reason) ? tally_.at(reason) : 0;
  };
  using enum smut::Exclusion;
  log_.note(
      "{} variants used; dropped {} as constant, {} by --max-missing, {} by --maf, and {} by "
      "--chr, --extract or --exclude",
      count(none), count(constant), count(missing_calls), count(rare), filtered_);
  if (count(missing_calls) > count(none))
    log_.warn("most variants are dropped by --max-missing, for want of calls");
  if (!options_.filters.exclude.empty() && !has_excluded_ && !options_.shard.given())
    log_.warn("--exclude lists no variant of any set; the genotypes start with {}", first_variant_);
  if (lists_) lists_->report(log_);
}

}  // namespace mediant
