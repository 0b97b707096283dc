#include "support/naive_mediation.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "genome/alleles.hpp"
#include "io/plink.hpp"

namespace mediant::testing::naive {
namespace {

constexpr double z_of_one_in_a_million = 4.891638475698591;

Panel stored_panel() {
  const PlinkFiles files(study_file("panel"));
  std::vector<std::size_t> everyone(files.samples.size());
  std::iota(everyone.begin(), everyone.end(), 0);
  return {files.variants, {files.genotypes}, everyone};
}

bool steiger(const Measured& up, const Measured& down, VariantIndex v) {
  return (std::abs(up.effects[v].beta) - std::abs(down.effects[v].beta)) /
             std::hypot(up.effects[v].se, down.effects[v].se) >
         -2;
}

Variants where(Variants variants, auto test) {
  std::erase_if(variants, [&](VariantIndex v) { return !test(v); });
  return variants;
}

mr::Column column_of(const Measured& measured, const Variants& variants) {
  mr::Column column;
  for (const VariantIndex v : variants) column.push_back(measured.effects[v]);
  return column;
}

VariantIndex strongest(const Variants& variants, const Measured& x) {
  return *std::ranges::max_element(variants, {}, [&](VariantIndex v) { return x.effects[v].z(); });
}

double cosine(const mr::Column& a, const mr::Column& b) {
  const auto dot = [](const mr::Column& u, const mr::Column& v) {
    return std::inner_product(u.begin(), u.end(), v.begin(), 0.0, std::plus(),
                              [](mr::Effect s, mr::Effect t) { return s.beta * t.beta; });
  };
  return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
}

// Unreported effects are 0, with the median SE of those that are usable.
mr::Column zero_filled(const Measured& x, const Measured& y, const Variants& instruments) {
  Vector errors;
  for (std::size_t v = 0; v < x.effects.size(); ++v) {
    if (x.effects[v].known() && y.effects[v].known()) errors.push_back(x.effects[v].se);
  }
  std::ranges::sort(errors);
  mr::Column column = column_of(x, instruments);
  for (mr::Effect& effect : column) {
    if (!effect.known())
      effect = {0, (errors[(errors.size() - 1) / 2] + errors[errors.size() / 2]) / 2};
  }
  return column;
}

}  // namespace

Twin::Twin() : panel_(stored_panel()) {}

std::vector<Measured> Twin::measure(const std::string& data_set) const {
  std::vector<Measured> all;
  for (const EffectRow& row : study_rows(data_set)) {
    const std::string id = row.feature.empty() ? data_set : row.feature;
    if (all.empty() || all.back().id != id)
      all.push_back({id, row.feature_position, mr::Column(panel_.size())});
    const VariantIndex v = std::stoi(row.id.substr(2)) - 1;
    if (is_palindromic(panel_.variants()[v]) || !panel_.is_polymorphic(v)) continue;
    const double sign = row.effect_allele == panel_.variants()[v].effect_allele ? 1 : -1;
    all.back().effects[v] = {sign * row.z / std::sqrt(row.n), 1 / std::sqrt(row.n)};
  }
  return all;
}

Variants Twin::significant(const Measured& feature, const Measured& centre) const {
  Variants all(panel_.size());
  std::iota(all.begin(), all.end(), 0);
  return where(all, [&](VariantIndex v) {
    const bool in_window = trans_instruments || centre.position == 0 ||
                           panel_.variants().locus(v).within(1'000'000, {22, centre.position});
    return in_window && feature.effects[v].z() >= z_of_one_in_a_million;
  });
}

Variants Twin::pruned_by_z(Variants variants, const Measured& x) const {
  std::ranges::stable_sort(variants, std::greater(),
                           [&](VariantIndex v) { return x.effects[v].z(); });
  return prune(panel_, variants, 0.05);
}

Fit Twin::fit(Variants instruments, const Measured& x, const Measured& y, bool without_top) const {
  if (without_top) std::erase(instruments, strongest(instruments, x));
  return {ivw(shrunk_ld(panel_, instruments), column_of(x, instruments), column_of(y, instruments)),
          instruments};
}

std::optional<Fit> Twin::link(const Measured& x, const Measured& y, bool steiger_first) const {
  const auto passes = [&](VariantIndex v) { return steiger(x, y, v); };
  Variants variants =
      where(significant(x, x), [&](VariantIndex v) { return y.effects[v].known(); });
  variants = where(pruned_by_z(steiger_first ? where(variants, passes) : variants, x), passes);
  return variants.size() < 3 ? std::nullopt
                             : std::optional(fit(variants, x, y, exclude_top_variant));
}

Variants Twin::direct_instruments(const Variants& strong, const Measured& x,
                                  const std::vector<const Measured*>& mediators,
                                  const Measured& y) const {
  const auto for_all = [&](auto test) {
    return [&, test](VariantIndex v) {
      return std::ranges::all_of(mediators, [&](const Measured* m) { return test(*m, v); });
    };
  };
  const Variants own =
      where(pruned_by_z(where(strong, for_all([](const Measured& m, VariantIndex v) {
                                return m.effects[v].known();
                              })),
                        x),
            for_all([&](const Measured& m, VariantIndex v) { return steiger(x, m, v); }));
  Variants pool = own;
  for (const Measured* m : mediators) {
    const bool in_cis = x.position != 0 && m->position != 0 &&
                        Locus{22, x.position}.within(500'000, {22, m->position});
    for (const VariantIndex v :
         where(significant(*m, in_cis ? x : *m),
               for_all([&](const Measured&k, VariantIndex u) { return steiger(k, y, u); }))) {
      const bool is_new = std::ranges::count(strong, v) + std::ranges::count(pool, v) == 0;
      if (is_new && (x.position != 0 || x.effects[v].known())) pool.push_back(v);
    }
  }
  std::vector<std::tuple<bool, std::ptrdiff_t, double, std::int64_t>> keys;
  for (const VariantIndex v : pool) {
    auto& [is_own, rank_sum, largest_z, negated] =
        keys.emplace_back(std::ranges::count(own, v) > 0, 0, 0, -std::int64_t{v});
    for (const Measured* m : mediators) {
      rank_sum += std::ranges::count_if(pool, [&](VariantIndex u) {
        return std::pair(m->effects[u].z(), u) < std::pair(m->effects[v].z(), v);
      });
      largest_z = std::max(largest_z, m->effects[v].z());
    }
  }
  std::ranges::sort(keys, std::greater());
  std::ranges::transform(keys, pool.begin(), [](const auto& key) {
    return static_cast<VariantIndex>(-std::get<3>(key));
  });
  return prune(panel_, pool, 0.05);
}

MediationFit Twin::mediate(const Measured& x, const std::vector<Measured>& candidates,
                           const Measured& y) const {
  const Variants strong =
      where(significant(x, x), [&](VariantIndex v) { return steiger(x, y, v); });
  std::vector<std::tuple<double, const Measured*, double>>
      selected;  // |z|, the mediator, its effect
  for (const Measured& m : candidates) {
    const Variants own =
        where(pruned_by_z(where(strong, [&](VariantIndex v) { return m.effects[v].known(); }), x),
              [&](VariantIndex v) { return steiger(x, m, v); });
    if (own.size() < 3) continue;
    const mr::Effect effect = fit(own, x, m, false).effect;
    if (effect.p().below(p_mediator))
      selected.emplace_back(effect.z(), &m, fit(own, x, m, exclude_top_variant).effect.beta);
  }
  if (selected.empty()) return {};
  std::ranges::sort(selected, std::greater());
  std::vector<const Measured*> mediators;
  mediators.reserve(selected.size());
  for (const auto& [z, m, beta] : selected) mediators.push_back(m);

  const Variants first_choice = direct_instruments(strong, x, mediators, y);
  mediators.clear();
  std::erase_if(selected, [&](const auto& entry) {
    const bool correlated = std::ranges::any_of(mediators, [&](const Measured* kept) {
      return std::abs(cosine(column_of(*kept, first_choice),
                             column_of(*std::get<1>(entry), first_choice))) > mediator_r;
    });
    if (!correlated) mediators.push_back(std::get<1>(entry));
    return correlated;
  });
  Variants instruments =
      mediator_r < 1 ? direct_instruments(strong, x, mediators, y) : first_choice;
  if (exclude_top_variant) {
    std::erase(instruments,
               strongest(where(instruments,
                               [&](VariantIndex v) { return std::ranges::count(strong, v) > 0; }),
                         x));
  }

  std::vector<mr::Column> columns = {zero_filled(x, y, instruments)};
  for (const Measured* m : mediators) columns.push_back(column_of(*m, instruments));
  const mr::Column effects =
      mvmr(shrunk_ld(panel_, instruments), columns, column_of(y, instruments));
  Matrix correlation = identity(columns.size());
  MediationFit result{{}, {effects[0], instruments}, 0};
  for (std::size_t i = 1; i < columns.size(); ++i) {
    result.mediators.push_back(mediators[i - 1]->id);
    result.indirect += std::get<2>(selected[i - 1]) * effects[i].beta;
    for (std::size_t j = 1; j < i; ++j)
      correlation[i][j] = correlation[j][i] = mediator_correlation;
  }
  result.conditional_f = conditional_f(columns, correlation);
  return result;
}

}  // namespace mediant::testing::naive
