#include "io/reported_effect.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "io/error.hpp"
#include "numeric/intervals.hpp"

namespace mediant {
namespace {

double number_in(const Row& row, const ColumnMap& columns, Role role) {
  return columns.has(role) ? row.number(columns[role]) : missing;
}

double count_in(const Row& row, const ColumnMap& columns, Role role) {
  return columns.has(role) ? row.count(columns[role]) : missing;
}

// |z| from the p-value, or NaN where that is missing, 0 or impossible.
double z_of_p_value(const Row& row, const ColumnMap& columns) {
  PValue p{-std::abs(number_in(row, columns, Role::log10p)) * std::numbers::ln10};
  if (std::isnan(p.log) && columns.has(Role::p)) p = parse_p_value(row[columns[Role::p]]);
  return std::isfinite(p.log) && p.log <= 1e-12 ? two_sided_quantile({std::min(p.log, 0.0)})
                                                : missing;
}

// The value of a number's last printed digit, or 0 if it has an exponent.
double last_digit_of(std::string_view text) {
  if (text.find_first_of("eE") != std::string_view::npos) return 0;
  const std::size_t point = std::min(text.find_first_of(".,"), text.size() - 1);
  return std::pow(0.1, text.size() - point - 1);
}

// The interval is the ratio's if it holds that, which one of beta's that excludes 0 never does. One
// that is printed too coarsely to give the SE to 1% yields to a p-value that rounding can explain.
double se_from_interval(const Row& row, const ColumnMap& columns, double beta) {
  const double lower = number_in(row, columns, Role::ci_lower);
  const double upper = number_in(row, columns, Role::ci_upper);
  if (!(lower <= upper)) return missing;
  const bool of_ratio = lower >= 0 && std::exp(beta) < 1.2 * upper;
  const double width = of_ratio ? std::log(upper / lower) : upper - lower;
  const double se = width > 0 ? width / (2 * z_of_95_percent) : 0;
  const double rounding = std::min(last_digit_of(row[columns[Role::ci_lower]]),
                                   last_digit_of(row[columns[Role::ci_upper]])) /
                          (of_ratio ? lower : 1);
  if (beta != 0 && width < 100 * rounding) {
    const double z = z_of_p_value(row, columns);
    if (z > 0 && std::abs(z * se - std::abs(beta)) <= rounding * (0.5 + z / (2 * z_of_95_percent)))
      return std::abs(beta) / z;
  }
  return se > 0 ? se : missing;
}

// The frequency too, where that comes as counts of alleles.
double read_sample_size(const Row& row, const ColumnMap& columns, const SampleSize& study,
                        double& frequency) {
  SampleSize size{count_in(row, columns, Role::n), count_in(row, columns, Role::cases),
                  count_in(row, columns, Role::controls)};
  if (columns.has(Role::allele_count)) {
    double count = row.number(columns[Role::allele_count]);
    double alleles = columns.has(Role::allele_number) ? row.number(columns[Role::allele_number])
                                                      : 2 * size.total;
    if (count > alleles) std::swap(count, alleles);  // as in some eQTL Catalogue files
    if (std::isnan(size.total)) size.total = alleles / 2;
    if (std::isnan(frequency)) frequency = count / alleles;
  }
  if (const double given = count_in(row, columns, Role::n_effective);
      given > 0 && (std::isnan(size.cases) || std::isnan(size.effective()))) {
    return given;
  }
  if (study.cases > 0) size.apportion(study);
  return size.effective();
}

// Of the first rows that have a number in the column, the share that pass. 0 if they are few.
double share_where(const TableReader& table, const ColumnMap& columns, Role role,
                   bool (*passes)(double)) {
  int rows = 0;
  int passed = 0;
  table.peek_rows([&](const Row& row) {
    const double value =
        columns.has(role) ? parse_number(row[columns[role]]).value_or(missing) : missing;
    rows += static_cast<int>(!std::isnan(value));
    passed += static_cast<int>(passes(value));
  });
  return rows < 20 ? 0 : static_cast<double>(passed) / rows;
}

void check_signs(const TableReader& table, const ColumnMap& columns) {
  int rows = 0;
  int contrary = 0;
  table.peek_rows([&](const Row& row) {
    const double beta = columns.has(Role::beta)
                            ? row.number(columns[Role::beta])
                            : std::log(number_in(row, columns, Role::odds_ratio));
    ++rows;
    contrary += static_cast<int>(beta > 0 && row.number(columns[Role::z]) < 0);
  });
  if (5 * contrary > rows) {
    throw InputError(
        "{}: {} and the effect have opposite signs; leave out the one that is for the other "
        "allele, as with --columns z=none",
        table.path(), table.header()[columns[Role::z]]);
  }
}

// What can be told of one column alone.
void check_ranges(const TableReader& table, const ColumnMap& columns) {
  const auto refuse = [&](Role role, std::string_view problem, std::string_view meaning) {
    throw InputError("{0}: {1} {2}; if that is meant, give --columns {3}={1}", table.path(),
                     table.header()[columns[role]], problem, meaning);
  };
  const auto share = [&](Role role, bool (*passes)(double)) {
    return share_where(table, columns, role, passes);
  };
  if (!columns.has(Role::beta) && share(Role::odds_ratio, [](double x) { return x < 0; }) > 0.1)
    refuse(Role::odds_ratio, "has negative values, as the logarithms of ratios do", "beta");
  if (columns.has(Role::se) || columns.has(Role::z)) return;
  if (!columns.has(Role::log10p) && share(Role::p, [](double x) { return x > 1.001; }) > 0.02)
    refuse(Role::p, "has values above 1, as -log10 p does", "log10p");
  if (share(Role::beta, [](double x) { return x > 0; }) == 1 &&
      share(Role::beta, [](double x) { return x > 0.8 && x < 1.25; }) > 0.8)
    refuse(Role::beta, "is always positive and near 1, as odds ratios are", "odds_ratio");
}

}  // namespace

bool lacks_errors(const TableReader& table, const ColumnMap& columns) {
  const auto any = [&](Role role) {
    bool found = false;
    if (columns.has(role))
      table.peek_rows([&](const Row& row) { found |= !is_missing(row[columns[role]]); });
    return found;
  };
  return !any(Role::se) && (any(Role::beta) || any(Role::odds_ratio)) &&
         (any(Role::z) || any(Role::p) || any(Role::log10p));
}

// Taken in two parts, since 1e-400 is a p-value but not a double.
PValue parse_p_value(std::string_view text) {
  const std::size_t e = is_missing(text) ? std::string_view::npos : text.find_first_of("eE");
  const double exponent =
      e == std::string_view::npos ? 0 : parse_number(text.substr(e + 1)).value_or(missing);
  return {std::log(parse_number(text.substr(0, e)).value_or(missing)) +
          exponent * std::numbers::ln10};
}

double SampleSize::effective() const {
  const double others = std::isnan(controls) ? total - cases : controls;
  const double size = cases > 0 && others > 0 ? 4 / (1 / cases + 1 / others) : total;
  return size > 0 && std::isfinite(size) ? size : missing;
}

Drop ReportedEffect::fault() const {
  if (!std::isfinite(beta) || !std::isfinite(se)) return Drop::missing_effect;
  return se > 0 && std::abs(beta) < 1e12 * se ? Drop::none : Drop::invalid_se;
}

ReportedEffect read_effect(const Row& row, const ColumnMap& columns, const SampleSize& study,
                           double& frequency) {
  ReportedEffect effect{number_in(row, columns, Role::beta), number_in(row, columns, Role::se),
                        read_sample_size(row, columns, study, frequency)};
  if (std::isnan(effect.beta)) effect.beta = std::log(number_in(row, columns, Role::odds_ratio));
  if (!std::isnan(effect.se) && !std::isnan(effect.beta)) return effect;

  const bool has_sign = columns.has(Role::beta) || columns.has(Role::odds_ratio);
  if (const double z = number_in(row, columns, Role::z);
      !std::isnan(z) && !(has_sign && columns.has(Role::se))) {
    const bool is_signed = std::abs(effect.beta) > 0;  // which z need not be
    return {is_signed ? std::copysign(z, effect.beta) : z, 1, effect.n};
  }
  if (const double se = se_from_interval(row, columns, effect.beta); !std::isnan(se)) {
    effect.se = se;
  } else if (!columns.has(Role::se) && std::isfinite(effect.beta)) {
    const double z = effect.beta == 0 ? 0 : z_of_p_value(row, columns);
    return {std::copysign(z, effect.beta), 1, effect.n};
  }
  return effect;
}

std::string_view nth_piece(std::string_view text, char separator, std::size_t index) {
  const auto* begin = text.begin();
  for (; index > 0; --index) {
    begin = std::find(begin, text.end(), separator);
    if (begin++ == text.end()) return {};
  }
  return {begin, std::find(begin, text.end(), separator)};
}

ReportedEffect read_vcf_effect(const Row& row, const ColumnMap& columns, std::size_t column,
                               std::size_t allele, const SampleSize& study, double& frequency) {
  ReportedEffect effect;
  SampleSize size;
  double z = missing;
  const auto take_piece = [](std::string_view& list) {
    const std::string_view piece = nth_piece(list, ':', 0);
    list.remove_prefix(std::min(list.size(), piece.size() + 1));
    return piece;
  };
  std::string_view keys = row[columns[Role::format]];
  for (std::string_view values = row[column]; !keys.empty() && !values.empty();) {
    const std::string_view key = take_piece(keys);
    const std::string_view value = take_piece(values);
    double* target = key == "ES"   ? &effect.beta
                     : key == "SE" ? &effect.se
                     : key == "AF" ? &frequency
                     : key == "SS" ? &size.total
                     : key == "NC" ? &size.cases
                     : key == "EZ" ? &z
                                   : nullptr;
    if (target == nullptr) continue;
    const std::optional<double> number = parse_number(nth_piece(value, ',', allele));
    if (!number) row.fail(column, fmt::format("a number for {}", key));
    *target = *number;
  }
  if (frequency < 0 || frequency > 1) row.fail(column, "an AF from 0 to 1");
  size.apportion(study);
  effect.n = size.effective();
  return std::isnan(effect.beta) && std::isnan(effect.se) ? ReportedEffect{z, 1, effect.n} : effect;
}

void check_effect_columns(const TableReader& table, const ColumnMap& columns) {
  check_ranges(table, columns);
  if (columns.has(Role::z) && !columns.has(Role::se)) check_signs(table, columns);
  if (!columns.has(Role::beta) || !columns.has(Role::se)) return;
  // How many rows speak for each reading.
  int rows = 0;
  int negative_betas = 0;
  int negative_errors = 0;
  int as_given = 0;
  int as_swapped = 0;
  int as_ratio = 0;
  table.peek_rows([&](const Row& row) {
    const double beta = row.number(columns[Role::beta]);
    const double se = row.number(columns[Role::se]);
    if (!std::isfinite(beta / se)) return;
    const double z = z_of_p_value(row, columns);
    const auto fits = [z](double ratio) {
      return static_cast<int>(std::abs(std::abs(ratio) - z) < 0.1 * z);
    };
    ++rows;
    negative_betas += static_cast<int>(beta < 0);
    negative_errors += static_cast<int>(se < 0);
    as_given += fits(beta / se);
    as_swapped += fits(se / beta);
    as_ratio += fits(std::log(beta) / se);
  });
  const auto prevails = [&](int reading) {
    return rows >= 5 && 2 * reading > rows && reading > 2 * as_given;
  };
  const std::string& beta = table.header()[columns[Role::beta]];
  const std::string& se = table.header()[columns[Role::se]];
  if ((negative_betas == 0 && negative_errors >= 3 && 5 * negative_errors > rows) ||
      prevails(as_swapped)) {
    throw InputError(
        "{0}: the columns {1} and {2} look swapped, by their signs or the p-values; "
        "if they are, give --columns beta={2},se={1}",
        table.path(), beta, se);
  }
  if (prevails(as_ratio)) {
    throw InputError("{0}: by the p-values, {1} holds odds ratios; give --columns odds_ratio={1}",
                     table.path(), beta);
  }
}

}  // namespace mediant
