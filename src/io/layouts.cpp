#include "io/layouts.hpp"

namespace mediant {

std::span<const Layout> effect_layouts() {
  static constexpr std::array layouts = std::to_array<Layout>({
      // Molecular QTLs
      {"GoDMC", "cpg snp allele1 allele2 beta_a1",
       "feature=cpg key=snp id=rsid effect_allele=allele1 other_allele=allele2 beta=beta_a1 "
       "cis=cistrans"},
      {"eQTLGen", "assessedallele otherallele zscore gene",
       "feature=gene feature_name=genesymbol feature_chromosome=genechr feature_position=genepos "
       "chromosome=snpchr position=snppos n=nrsamples"},
      {"eQTL Catalogue", "molecular_trait_id ref alt beta",
       "effect_allele=alt other_allele=ref allele_count=ac allele_number=an feature_name=gene_id"},
      {"GTEx", "gene_id|phenotype_id variant_id tss_distance slope",
       "feature=phenotype_id|gene_id feature_distance=tss_distance", true},
      {"tensorQTL", "phenotype_id variant_id slope", "feature_distance=start_distance", true},
      {"QTLtools", "phe_id|grp_id var_id slope",
       "feature=phe_id|grp_id feature_chromosome=phe_chr feature_position=phe_from key=var_id "
       "chromosome=var_chr position=var_from p=nom_pval",
       true},
      {"SMR query", "snp a1 a2 probe b|beta",
       "feature_name=gene feature_chromosome=probe_chr feature_position=probe_bp"},
      {"deCODE", "name effectallele otherallele impmaf", "key=name"},

      // GWAS
      {"GWAS-VCF", "chrom pos id ref alt format",
       "effect_allele=alt other_allele=ref format=format"},
      {"GWAS Catalog, harmonised before 2023", "hm_effect_allele hm_other_allele",
       "id=hm_rsid key=hm_variant_id chromosome=hm_chrom position=hm_pos "
       "effect_allele=hm_effect_allele other_allele=hm_other_allele beta=hm_beta "
       "odds_ratio=hm_odds_ratio ci_lower=hm_ci_lower ci_upper=hm_ci_upper z=none "
       "frequency=hm_effect_allele_frequency"},
      {"GWAS Catalog, harmonised", "base_pair_location effect_allele other_allele hm_code", ""},
      {"GWAS-SSF", "base_pair_location effect_allele other_allele", ""},
      {"Neale lab", "variant minor_allele n_complete_samples",
       "n=n_complete_samples allele_count=ac frequency=none low_confidence=low_confidence_variant",
       true},
      {"FinnGen's names, with an effect allele", "ref alt sebeta effect_allele|ea", ""},
      {"FinnGen", "ref alt sebeta", "effect_allele=alt other_allele=ref frequency=af_alt"},
      {"COVID-19 HGI", "ref alt all_inv_var_meta_beta",
       "key=snp effect_allele=alt other_allele=ref beta=all_inv_var_meta_beta "
       "se=all_inv_var_meta_sebeta p=all_inv_var_meta_p frequency=all_meta_af "
       "cases=all_inv_var_meta_cases controls=all_inv_var_meta_controls n=all_meta_sample_n"},
      {"BOLT-LMM", "allele1 allele0 bp",
       "effect_allele=allele1 other_allele=allele0 p=p_bolt_lmm|p_bolt_lmm_inf"},
      {"REGENIE or UKB-PPP", "allele0 allele1 genpos",
       "position=genpos effect_allele=allele1 other_allele=allele0 test=test"},
      {"SAIGE", "allele1 allele2 af_allele2|ac_allele2",
       "effect_allele=allele2 other_allele=allele1 frequency=af_allele2"},
      {"PLINK 2", "id ref alt a1 obs_ct",
       "other_allele=omitted se=se|log(or)_se z=z_stat|t_stat ci_lower=l95 ci_upper=u95 test=test"},
      {"METAL", "markername allele1 allele2 stderr",
       "effect_allele=allele1 other_allele=allele2 p=p-value log10p=log(p)"},
      {"METAL by sample size", "markername allele1 allele2 zscore weight",
       "effect_allele=allele1 other_allele=allele2 n=n|weight"},
      // Neff is the effective size in some releases and half of it in others.
      {"PGC daner", "a1 a2 frq_a_* frq_u_*", "frequency=frq_u_* n_effective=none"},
      {"PGC daner", "a1 a2 or ngt", "n_effective=none"},
      {"PGC sumstats VCF", "a1 a2 fcas fcon", "frequency=fcon"},
      {"GCTA .ma", "snp a1 a2 freq b", ""},
      // MungeSumstats writes these names too, with the effect for A2.
      {"A1 and A2, settled by a column named for A1",
       "a1 a2 effect_a1|beta_a1|freq_a1|frq_a1|a1freq|a1_freq", ""},
      {"A1 and A2 with positions, as MungeSumstats and PLINK both write", "snp chr bp a1 a2",
       "effect_allele=effect_allele|ea other_allele=other_allele|oa|nea"},
      {"LDSC", "snp a1 a2 z n", ""},
      {"common column names", "",
       "feature=feature|molecular_trait_id|phenotype_id|probe|probe_id|cpg|gene_id"},
  });
  return layouts;
}

std::span<const Layout> variant_file_layouts() {
  static constexpr std::array layouts = std::to_array<Layout>({
      // Its frequencies are those of 1000 Genomes, not of the study.
      {"GoDMC variants", "name rsid allele1 allele2",
       "key=name effect_allele=allele1 other_allele=allele2"},
      {"eQTLGen frequencies", "snp allelea alleleb alleleb_all",
       "chromosome=hg19_chr position=hg19_pos effect_allele=alleleb other_allele=allelea "
       "frequency=alleleb_all"},
      {"deCODE annotation", "name effectallele otherallele", "key=name"},
      {"VCF, .pvar or Neale lab variants", "ref alt", "effect_allele=alt other_allele=ref"},
      {"common column names", "", ""},
  });
  return layouts;
}

std::string_view common_spellings() {
  return "id=rsid|rs_id|rsids|snp|snpid|snp_id|markername|markerid|marker|id "
         "key=variant_id|variant "
         "chromosome=chromosome|chr|chrom|hg19chrc "
         "position=base_pair_location|position|pos|bp "
         "effect_allele=effect_allele|ea|effectallele|assessedallele|tested_allele|coded_allele|a1 "
         "other_allele=other_allele|oa|nea|non_effect_allele|otherallele|noncoded_allele|a2|a0 "
         "ref=ref alt=alt "
         "beta=beta|b|effect|slope|effect_a1|beta_a1|logor|log_or|log_odds|effect_size "
         "odds_ratio=odds_ratio|or|hazard_ratio|hr "
         "z=z|zscore|z_score "
         "se=standard_error|se|stderr|sebeta|slope_se|std_err "
         "ci_lower=ci_lower ci_upper=ci_upper "
         "p=p_value|p|pval|pvalue|p.value|p-value|pval_nominal "
         "log10p=neg_log_10_p_value|log10p|mlogp|log10_p|neg_log10_p|minus_log10_pval "
         "frequency=effect_allele_frequency|eaf|freq|frq|a1freq|a1_freq|freq_a1|frq_a1|freq1|"
         "effectallelefreq|frequency|af "
         "n=n|samplesize|sample_size|totalsamplesize|n_total|n_samples|obs_ct "
         "n_effective=n_effective|neff|n_eff "
         "cases=n_cases|n_case|ncases|ncase|ncas|n_cas|nca|cases|n.cases|num_cases|case_ct "
         "controls=n_controls|n_control|n_ctrl|ncontrols|ncontrol|ncon|n_con|nco|controls|"
         "n.controls|num_controls|ctrl_ct "
         "feature=feature|molecular_trait_id|phenotype_id|probe|probe_id|cpg "
         "feature_name=feature_name|gene_name "
         "feature_chromosome=feature_chromosome feature_position=feature_position";
}

}  // namespace mediant
