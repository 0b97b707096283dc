#pragma once

#include <cstddef>
#include <vector>

#include "genome/panel.hpp"
#include "mr/effects.hpp"

// Slow, plain twins of the LD kernel and the estimators, which share no arithmetic with them.
namespace mediant::testing::naive {

using Vector = std::vector<double>;
using Matrix = std::vector<Vector>;  // by rows

// Copies of the effect allele, NaN where missing.
Vector dosages(const Panel& panel, VariantIndex variant);
double correlation(Vector a, Vector b);

// Greedy pruning of variants given best first. Returns them in ascending order.
Variants prune(const Panel& panel, const Variants& ranked, double r2);

Matrix shrunk_ld(const Panel& panel, const Variants& variants);
Vector solve(const Matrix& a, const Vector& b);
Matrix square_root(const Matrix& a);

mr::Effect ivw(const Matrix& ld, const mr::Column& x, const mr::Column& y);
// With the delta method done by finite differences.
mr::Column mvmr(const Matrix& ld, const std::vector<mr::Column>& x, const mr::Column& y);
double cochran_q(const Matrix& ld, const std::vector<mr::Column>& x, const mr::Column& y);
double conditional_f(const std::vector<mr::Column>& x, const Matrix& correlation);

Matrix identity(std::size_t size);

}  // namespace mediant::testing::naive
