#pragma once

#include <cstddef>
#include <vector>

#include "mr/links.hpp"
#include "numeric/random.hpp"

// Sadler's test of whether an exposure's effect on a mediator could come from LD alone: the
// mediator's QTLs are moved to random variants of its region, and the effect is estimated again.
namespace mediant::simulate {

// Equation 4: D^-1 b, for the marginal effects b of the mediator's pruned QTLs, in genomic order.
std::vector<double> joint_qtl_effects(const mr::InstrumentRules& rules,
                                      const mr::Phenotype& mediator);

// The variants to which QTLs may move: `variants` pruned in their own order, which owes nothing to
// any association.
Variants prune_in_order(const Panel& panel, const Variants& variants, double r2);

// In how many of `draws` placements of the joint effects on distinct `sites` the link's |z| is
// exceeded. Each gives the instruments the effects of equation 5, with their observed standard
// errors. There must be as many sites as effects.
std::size_t count_stronger_links(const mr::InstrumentRules& rules, const mr::Link& link,
                                 const std::vector<double>& joint_effects, const Variants& sites,
                                 std::size_t draws, RandomStream& random);

}  // namespace mediant::simulate
