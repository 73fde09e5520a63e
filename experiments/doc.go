// Package experiments sweeps the compactor's settings over real conversations,
// to show what each setting keeps and what it costs.
//
// A [Sweep] compacts every cut of every transcript under each setting of a
// [Grid], with baselines and ablations beside them. Its [Result] holds means
// with intervals bootstrapped over transcripts, the Pareto front of size against
// retention, and a [Recommendation] that is checked on transcripts left out of
// the choice.
//
// The measures are in package retention, the baselines in baseline, the
// statistics in stats, and the tables and figures in report.
package experiments
